// The extension's entry point: the language client, and the commands.
'use strict';

const vscode = require('vscode');
const { LanguageClient } = require('vscode-languageclient/node');
const debugging = require('./debugging');
const tasks = require('./tasks');

const cppUri = vscode.Uri.parse('dazzle-cpp:generated.cpp');
const cppChanged = new vscode.EventEmitter();
let cppText = '';
let client;
let output;

async function deactivate() {
  const stopping = client;
  client = undefined;
  if (stopping && stopping.isRunning()) await stopping.stop();
}

async function restart() {
  await deactivate();
  const { dz, mode, flags } = tasks.settings();
  client = new LanguageClient('dazzle', 'Dazzle', { command: dz, args: ['lsp'] }, {
    documentSelector: [
      { language: 'dazzle', scheme: 'file' },
      { language: 'dazzle', scheme: 'untitled' },
      { pattern: '**/dazzle.toml', scheme: 'file' },
    ],
    diagnosticCollectionName: 'dazzle',
    initializationOptions: { mode, flags, target: vscode.workspace.getConfiguration('dazzle').get('target') },
    outputChannel: output,
    // A manifest keeps the formatter that its own language has.
    middleware: {
      provideDocumentFormattingEdits: (document, options, token, next) =>
        document.languageId === 'dazzle' ? next(document, options, token) : undefined,
    },
  });
  try {
    await client.start();
  } catch (error) {
    vscode.window.showErrorMessage(`Cannot start "${dz} lsp": ${error.message || error}. Set dazzle.path.`);
  }
}

function activeSource() {
  const editor = vscode.window.activeTextEditor;
  if (!editor || editor.document.languageId !== 'dazzle') throw new Error('Open a Dazzle file first.');
  return editor;
}

async function showCpp() {
  const { document, selection } = activeSource();
  const params = client.code2ProtocolConverter.asTextDocumentPositionParams(document, selection.active);
  const answer = await client.sendRequest('dazzle/generatedCpp', params);
  if (answer === null) throw new Error('This file is in no project.');
  cppText = answer.text;
  cppChanged.fire(cppUri);
  await vscode.window.showTextDocument(cppUri, { viewColumn: vscode.ViewColumn.Beside, preserveFocus: true });
}

async function testAtCursor() {
  const { document, selection } = activeSource();
  const symbols = await vscode.commands.executeCommand('vscode.executeDocumentSymbolProvider', document.uri);
  const test = (symbols || []).find((symbol) => symbol.range.contains(selection.active));
  if (test === undefined || !document.getText(test.range).includes('#[test]')) {
    throw new Error('The cursor is not in a #[test] function.');
  }
  await tasks.start('test', ['.', `::${test.name}`]);
}

async function activate(context) {
  const commands = {
    'dazzle.build': () => tasks.start('build'),
    'dazzle.run': () => tasks.start('run'),
    'dazzle.hot': () => tasks.start('run', ['--hot']),
    'dazzle.test': () => tasks.start('test'),
    'dazzle.testAtCursor': testAtCursor,
    'dazzle.showCpp': showCpp,
    'dazzle.restart': restart,
  };
  output = vscode.window.createOutputChannel('Dazzle');
  context.subscriptions.push(
    output,
    ...Object.entries(commands).map(([name, run]) => vscode.commands.registerCommand(name, run)),
    vscode.tasks.registerTaskProvider('dz', tasks.provider),
    vscode.debug.registerDebugConfigurationProvider('dazzle', debugging.provider),
    vscode.workspace.registerTextDocumentContentProvider(cppUri.scheme, {
      onDidChange: cppChanged.event,
      provideTextDocumentContent: () => cppText,
    }),
    vscode.workspace.onDidChangeConfiguration((change) => change.affectsConfiguration('dazzle') && restart()));
  await restart();
}

module.exports = { activate, deactivate };
