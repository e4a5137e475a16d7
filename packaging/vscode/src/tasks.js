// Runs `dz` as a task, so that its diagnostics become problems.
'use strict';

const vscode = require('vscode');
const { projectOf } = require('./projects');

function settings() {
  const all = vscode.workspace.getConfiguration('dazzle');
  return { dz: all.get('path'), mode: all.get('mode'), flags: all.get('flags') };
}

function flagOptions() {
  return settings().flags.map((flag) => `--flag=${flag}`);
}

function folders() {
  return vscode.workspace.workspaceFolders || [];
}

// That of the file being edited, or else of the first folder.
function currentProject() {
  const editor = vscode.window.activeTextEditor;
  const uri = editor && editor.document.uri;
  const folder = (uri && vscode.workspace.getWorkspaceFolder(uri)) || folders()[0];
  const top = folder && folder.uri.fsPath;
  return (uri && uri.scheme === 'file' && projectOf(uri.fsPath, top)) || top;
}

// The definition's own arguments come last, so a mode among them wins.
function makeTask(definition, scope = vscode.TaskScope.Workspace, name = undefined) {
  const { dz, mode } = settings();
  const args = definition.args || [];
  const takesProject = ['build', 'run', 'test', 'bench', 'check'].includes(definition.command);
  const options = takesProject ? [...(mode ? [`--${mode}`] : []), ...flagOptions()] : [];
  const cwd = definition.project || (scope.uri && scope.uri.fsPath);
  const execution = new vscode.ProcessExecution(dz, [definition.command, ...options, ...args], { cwd });
  const label = name || [definition.command, ...args].join(' ');
  const task = new vscode.Task(definition, scope, label, 'dz', execution, '$dz');
  task.group = { build: vscode.TaskGroup.Build, test: vscode.TaskGroup.Test }[definition.command];
  return task;
}

async function start(command, args = [], project = currentProject()) {
  if (project === undefined) throw new Error('Open a folder that has a dazzle.toml first.');
  return vscode.tasks.executeTask(makeTask({ type: 'dz', command, args, project }));
}

// Gives the exit status.
async function runToEnd(command, args, project) {
  let listener;
  const ended = new Promise((resolve) => {
    listener = vscode.tasks.onDidEndTaskProcess(({ execution, exitCode }) => {
      const { definition } = execution.task;
      if (definition.type === 'dz' && definition.command === command && definition.project === project) {
        resolve(exitCode);
      }
    });
  });
  try {
    await start(command, args, project);
    return await ended;
  } finally {
    listener.dispose();
  }
}

const provider = {
  provideTasks() {
    const commands = [['build'], ['check'], ['run'], ['run', '--hot'], ['test'], ['bench']];
    return folders().flatMap((folder) =>
      commands.map(([command, ...args]) => makeTask({ type: 'dz', command, args }, folder)));
  },
  resolveTask(task) {
    return makeTask(task.definition, task.scope, task.name);
  },
};

module.exports = { currentProject, flagOptions, provider, runToEnd, settings, start };
