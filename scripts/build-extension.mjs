import { spawnSync } from "node:child_process";
import { resolve } from "node:path";
import "./prepare-extension.mjs";

// Without -o, `ray` writes into Raycast's own folder.
const args = [resolve("node_modules/@raycast/api/bin/run.js"), "build", "-e", "dist", "-o", resolve("dist/extension")];
process.exit(spawnSync(process.execPath, args, { cwd: "extension", stdio: "inherit" }).status ?? 1);
