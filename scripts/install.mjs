// Runs `npm ci` when node_modules is missing or older than the lock file, so that a fresh clone needs one command.
import { spawnSync } from "node:child_process";
import { statSync } from "node:fs";

const changedAt = (file) => statSync(file, { throwIfNoEntry: false })?.mtimeMs ?? 0;

if (changedAt("node_modules/.package-lock.json") < changedAt("package-lock.json")) {
  console.error("Installing dependencies...");
  const { status } = spawnSync("npm", ["ci", "--include=dev", "--loglevel=error"], { stdio: ["ignore", 2, 2] });
  process.exit(status ?? 1);
}
