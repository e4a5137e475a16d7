// The packaged extension: its grammar, its problem matcher, and its commands against a stand-in for VS Code.
// DZ names the executable, and EXTENSION_BUILD the folder of dazzle.vsix. With UPDATE set, it rewrites the snapshot.
'use strict';

const assert = require('assert');
const childProcess = require('child_process');
const fs = require('fs');
const Module = require('module');
const os = require('os');
const path = require('path');
const { after, test } = require('node:test');

const { DZ, EXTENSION_BUILD, UPDATE } = process.env;
const vsix = path.join(EXTENSION_BUILD, 'dazzle.vsix');
if (!fs.existsSync(vsix)) {
  console.log('Skipped: the extension was not built');
  process.exit(77);
}

const top = fs.realpathSync(fs.mkdtempSync(path.join(os.tmpdir(), 'dz-vscode-')));
after(() => fs.rmSync(top, { recursive: true }));
childProcess.execFileSync('cmake', ['-E', 'tar', 'xf', vsix], { cwd: top });
const extension = path.join(top, 'extension');
const { contributes, main } = require(path.join(extension, 'package.json'));
const project = path.join(top, "it's a game");
childProcess.execFileSync(DZ, ['new', 'game'], { cwd: top });
fs.renameSync(path.join(top, 'game'), project);
process.env.DZ_CACHE_DIR = path.join(top, 'cache');

test('the grammar gives the scopes of the snapshot', async () => {
  const fetched = Module.createRequire(path.join(EXTENSION_BUILD, 'package.json'));
  const textmate = fetched('vscode-textmate');
  const oniguruma = fetched('vscode-oniguruma');
  await oniguruma.loadWASM(fs.readFileSync(fetched.resolve('vscode-oniguruma/release/onig.wasm')));
  const [{ path: file, scopeName }] = contributes.grammars;
  const grammar = await new textmate.Registry({
    onigLib: oniguruma,
    loadGrammar: () => require(path.join(extension, file)),
  }).loadGrammar(scopeName);

  let state = textmate.INITIAL;
  let scopes = '';
  for (const line of fs.readFileSync(path.join(__dirname, 'grammar.dz'), 'utf8').split('\n')) {
    const result = grammar.tokenizeLine(line, state);
    state = result.ruleStack;
    for (const token of result.tokens.filter((each) => each.scopes.length > 1)) {
      scopes += `${line.slice(token.startIndex, token.endIndex).padEnd(24)} ${token.scopes.at(-1)}\n`;
    }
  }
  const snapshot = path.join(__dirname, 'grammar.snapshot');
  if (UPDATE) fs.writeFileSync(snapshot, scopes);
  assert.strictEqual(scopes, fs.readFileSync(snapshot, 'utf8'));
});

test('the problem matcher reads what dz prints', () => {
  const broken = path.join(project, 'src', 'bro ken.dz');
  fs.writeFileSync(broken, 'fn f() {\n    wrong()\n}\n');
  const lines = childProcess.spawnSync(DZ, ['check'], { cwd: project, encoding: 'utf8' }).stderr.split('\n');
  fs.rmSync(broken);
  const found = {};
  contributes.problemMatchers[0].pattern.forEach(({ regexp, ...groups }, index) => {
    for (const [name, group] of Object.entries(groups)) found[name] = lines[index].match(regexp)[group];
  });
  assert.deepStrictEqual(found, {
    severity: 'error', code: 'DZ0301', message: 'cannot find `wrong` here',
    file: 'src/bro ken.dz', line: '2', column: '5',
  });
});

// Runs tasks for real, and keeps what else it is told.
function standIn() {
  const kept = { commands: {}, ran: [] };
  const folder = { uri: { fsPath: project } };
  let taskEnded = () => {};
  const vscode = {
    Uri: { parse: (text) => ({ scheme: text.split(':')[0] }) },
    EventEmitter: class {},
    TaskScope: {},
    TaskGroup: {},
    ProcessExecution: class { constructor(...all) { this.all = all; } },
    Task: class {
      constructor(definition, _scope, _name, _source, execution) { Object.assign(this, { definition, execution }); }
    },
    commands: { registerCommand: (name, run) => { kept.commands[name] = run; } },
    extensions: { getExtension: (id) => (id === 'vadimcn.vscode-lldb' ? {} : undefined) },
    window: { createOutputChannel() {} },
    workspace: {
      workspaceFolders: [folder],
      getConfiguration: () => new Map([['path', DZ], ['mode', ''], ['flags', []]]),
      registerTextDocumentContentProvider() {},
      onDidChangeConfiguration() {},
    },
    debug: {
      registerDebugConfigurationProvider: (_type, provider) => { kept.debugging = provider; },
      startDebugging: (_folder, configuration) => { kept.launched = configuration; },
    },
    tasks: {
      registerTaskProvider() {},
      onDidEndTaskProcess: (listener) => { taskEnded = listener; return { dispose() {} }; },
      executeTask: (task) => {
        const [program, args, options] = task.execution.all;
        const { status, stdout } = childProcess.spawnSync(program, args, { ...options, encoding: 'utf8' });
        kept.ran.push({ args, stdout });
        taskEnded({ execution: { task }, exitCode: status });
      },
    },
  };
  const client = { LanguageClient: class { constructor(_id, _name, server) { kept.server = server; } start() {} } };
  const load = Module._load;
  Module._load = (name, ...rest) => ({ vscode, 'vscode-languageclient/node': client })[name] || load(name, ...rest);
  return kept;
}

test('its commands run dz, and a launch becomes that of a native debugger', async () => {
  const entry = path.join(extension, main);
  assert.ok(Module.createRequire(entry).resolve('vscode-languageclient/node').startsWith(extension));
  const kept = standIn();
  await require(entry).activate({ subscriptions: [] });
  assert.deepStrictEqual(kept.server, { command: DZ, args: ['lsp'] });
  assert.deepStrictEqual(Object.keys(kept.commands), contributes.commands.map(({ command }) => command));

  await kept.commands['dazzle.test']();
  assert.match(kept.ran[0].stdout, /1 passed/);
  await kept.debugging.resolveDebugConfigurationWithSubstitutedVariables(undefined, { type: 'dazzle', args: ['a'] });
  const { initCommands, ...launched } = kept.launched;
  assert.deepStrictEqual(launched, {
    type: 'lldb', name: 'Debug', request: 'launch', args: ['a'], cwd: project,
    program: path.join(project, 'build/bin/game'),
  });
  assert.ok(fs.existsSync(launched.program));
  assert.ok(fs.existsSync(initCommands[0].match(/'(.*)'/)[1]), initCommands[0]);
});
