import { spawnSync } from "node:child_process";
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { resolve } from "node:path";

// `ray` expects a self-contained folder. The icons are copied, because it would ship a link as a link.
rmSync("extension/assets", { recursive: true, force: true });
cpSync("assets/icons", "extension/assets", { recursive: true });

mkdirSync("extension/node_modules/.bin", { recursive: true });
rmSync("extension/node_modules/.bin/tsc", { force: true });
symlinkSync("../../../node_modules/typescript/bin/tsc", "extension/node_modules/.bin/tsc");

// Without -o, `ray` writes into Raycast's own folder.
const args = [resolve("node_modules/@raycast/api/bin/run.js"), "build", "-e", "dist", "-o", resolve("dist/extension")];
process.exit(spawnSync(process.execPath, args, { cwd: "extension", stdio: "inherit" }).status ?? 1);
