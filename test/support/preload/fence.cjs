// Keeps a sandbox's Node programs away from the developer's own Mac, and notes each program that they start.
const childProcess = require("node:child_process");
const fs = require("node:fs");
const { basename, join } = require("node:path");

const { BECKON_TEST_ROOT: root, BECKON_TEST_RUNNER: runner } = process.env;

/** These show or move something on the screen. By whatever path they are called, the sandbox's stand-in runs. */
const FENCED = /^(terminal-notifier|osascript|open|lsappinfo|afplay|launchctl)$/;

const standInFor = (file) => (FENCED.test(basename(file)) ? join(root, "bin", basename(file)) : file);

// With no PATH they are looked for in /usr/bin, where a Mac has them.
const { statSync } = fs;
fs.statSync = (file, ...rest) => statSync(String(file).startsWith("/usr/bin/") ? standInFor(file) : file, ...rest);

/** The test runner descends from the developer's terminal, to which no jump may find its way. */
const withoutRunnersParent = (table) => table.replace(new RegExp(`^( *${runner} +)\\d+ `, "m"), "$11 ");

for (const name of ["execFile", "execFileSync", "spawn"]) {
  const original = childProcess[name];
  function fenced(file, ...rest) {
    try {
      fs.appendFileSync(join(root, "programs"), `${process.pid} ${basename(file)}\n`);
    } catch {
      // The sandbox has been removed.
    }
    const done = rest.at(-1);
    if (file === "/bin/ps")
      rest.splice(-1, 1, (error, out, ...more) => done(error, withoutRunnersParent(out), ...more));
    // A shell may be handed the program to run.
    if (file === "/bin/sh") rest[0] = rest[0].map((arg) => (arg.startsWith("/") ? standInFor(arg) : arg));
    return original(standInFor(file), ...rest);
  }
  childProcess[name] = Object.defineProperties(fenced, Object.getOwnPropertyDescriptors(original));
}
