// Finds projects and the toolchain on disk. Nothing here knows VS Code.
'use strict';

const fs = require('fs');
const path = require('path');

function isFile(file) {
  return fs.existsSync(file) && fs.statSync(file).isFile();
}

// A library inside a program is built through that program, so the outermost manifest within `top` wins.
function projectOf(file, top) {
  let found;
  for (let folder = path.dirname(file); ; folder = path.dirname(folder)) {
    if (isFile(path.join(folder, 'dazzle.toml'))) found = folder;
    const isWithin = top !== undefined && folder.startsWith(top + path.sep);
    if ((found !== undefined && !isWithin) || folder === path.dirname(folder)) return found;
  }
}

// The folder that holds `bin` and `share`, found as `dz` finds it.
function installOf(dz) {
  const folders = dz.includes(path.sep) ? [''] : (process.env.PATH || '').split(path.delimiter);
  const found = folders.map((folder) => path.resolve(folder, dz)).find(isFile);
  return found === undefined ? undefined : path.dirname(path.dirname(fs.realpathSync(found)));
}

module.exports = { installOf, projectOf };
