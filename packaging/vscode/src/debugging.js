// Turns a `dazzle` launch configuration into one for a native debugger's extension, with Dazzle's printers loaded.
'use strict';

const childProcess = require('child_process');
const path = require('path');
const util = require('util');
const vscode = require('vscode');
const { installOf } = require('./projects');
const tasks = require('./tasks');

function forLldb(type) {
  return (scripts) => {
    const quoted = path.join(scripts, 'dazzle_lldb.py').replaceAll("'", `'"'"'`);
    return { type, initCommands: [`command script import '${quoted}'`] };
  };
}

function forGdb(scripts) {
  const commands = ['-enable-pretty-printing', `source ${path.join(scripts, 'dazzle_gdb.py')}`];
  return { type: 'cppdbg', MIMode: 'gdb', setupCommands: commands.map((text) => ({ text })) };
}

const adapters = new Map([
  ['vadimcn.vscode-lldb', forLldb('lldb')],
  ['llvm-vs-code-extensions.lldb-dap', forLldb('lldb-dap')],
  ['ms-vscode.cpptools', forGdb],
]);

// Undefined, which calls the session off, if the build fails.
async function resolve(configuration) {
  const adapter = [...adapters.keys()].find((id) => vscode.extensions.getExtension(id) !== undefined);
  if (adapter === undefined) throw new Error('Debugging needs the CodeLLDB, LLDB DAP or C/C++ extension.');
  const { dz } = tasks.settings();
  const install = installOf(dz);
  if (install === undefined) throw new Error(`Cannot find ${dz}. Set dazzle.path.`);
  const { project = tasks.currentProject(), ...rest } = configuration;
  if (await tasks.runToEnd('build', ['--debug'], project) !== 0) return undefined;
  const product = ['product', '--debug', ...tasks.flagOptions()];
  const { stdout } = await util.promisify(childProcess.execFile)(dz, product, { cwd: project });
  return {
    name: 'Debug',
    request: 'launch',
    cwd: project,
    ...rest,
    program: path.resolve(project, stdout.replace(/\n$/, '')),
    ...adapters.get(adapter)(path.join(install, 'share', 'dazzle', 'debugger')),
  };
}

// The other extension must resolve its own configuration from the start, so it gets a session of its own.
const provider = {
  resolveDebugConfiguration: (_folder, configuration) =>
    ({ type: 'dazzle', request: 'launch', name: 'Debug', ...configuration }),
  async resolveDebugConfigurationWithSubstitutedVariables(folder, configuration) {
    const native = await resolve(configuration);
    if (native !== undefined) await vscode.debug.startDebugging(folder, native);
    return undefined;
  },
};

module.exports = { provider };
