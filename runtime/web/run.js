// Runs a WASI program under Node.js as if it were one of this machine's: node run.js <program> <arguments>...
"use strict";

const fs = require("node:fs");
const { WASI } = require("node:wasi");
const v8 = require("node:v8");

// Node's fast calls into WASI keep a pointer to the memory while it grows.
v8.setFlagsFromString("--no-turbo-fast-api-calls");

const args = process.argv.slice(2);
const wasi = new WASI({
  version: "preview1",
  args,
  env: { ...process.env, PWD: process.cwd() },
  preopens: { "/": "/" },
  returnOnExit: true,
});
const program = new WebAssembly.Module(fs.readFileSync(args[0]));
const instance = new WebAssembly.Instance(program, { wasi_snapshot_preview1: wasi.wasiImport });
try {
  process.exitCode = wasi.start(instance);
} catch (error) {
  // `abort` is the instruction `unreachable`, and has said why.
  if (error instanceof RangeError) {
    fs.writeSync(2, "stack overflow: a recursion is too deep\n");
  } else if (error.message !== "unreachable") {
    fs.writeSync(2, `crash: ${error.message}, or the stack overflowed\n`);
  }
  process.kill(process.pid, "SIGABRT");
}
