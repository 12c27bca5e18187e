// Makes a Node program on Linux take its macOS paths, with a `ps` that answers as Apple's does.
const childProcess = require("node:child_process");
const os = require("node:os");
const { withWholePaths } = require("./apple-lsof.cjs");
const { applePs } = require("./apple-ps.cjs");

const script = process.argv[1] ?? "";
const claim = (get) => Object.defineProperty(process, "platform", { get, configurable: true });

// npm and esbuild choose their binaries by platform, and must get ones that run here.
if (script.includes("@raycast/api")) claim(() => (/node_modules.esbuild/.test(new Error().stack) ? "linux" : "darwin"));
else if (!/npm(-cli\.js)?$/.test(script)) claim(() => "darwin");

const { execFile } = childProcess;
const { type, release } = os;

function execFileAsMac(file, args, ...rest) {
  if (file.endsWith("/lsof")) {
    const [options, done] = rest;
    return execFile(file, args, options, (error, out, err) => done(error, withWholePaths(out, args.at(-1)), err));
  }
  if (file !== "/bin/ps") return execFile(file, args, ...rest);
  const { status, output } = applePs(args);
  const child = execFile("/bin/sh", ["-c", '/bin/cat; exit "$0"', `${status}`], ...rest);
  child.stdin.on("error", () => {}).write(output);
  return child;
}

childProcess.execFile = Object.defineProperties(execFileAsMac, Object.getOwnPropertyDescriptors(execFile));
Object.assign(os, { type: () => "Darwin", release: () => "25.0.0" });

// jest shares Node's own modules among the test files of a worker, and the next one may be meant for Linux.
globalThis.afterAll?.(() => {
  Object.assign(childProcess, { execFile });
  Object.assign(os, { type, release });
});
