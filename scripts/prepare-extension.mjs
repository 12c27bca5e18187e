// `ray` expects a self-contained folder. This gives extension/ the two things that it will not look for elsewhere.
import { cpSync, mkdirSync, rmSync, symlinkSync } from "node:fs";
import { fileURLToPath } from "node:url";

const at = (path) => fileURLToPath(new URL(`../${path}`, import.meta.url));

// Copied, because `ray` would ship a link as a link.
rmSync(at("extension/assets"), { recursive: true, force: true });
cpSync(at("assets/icons"), at("extension/assets"), { recursive: true });

mkdirSync(at("extension/node_modules/.bin"), { recursive: true });
rmSync(at("extension/node_modules/.bin/tsc"), { force: true });
symlinkSync("../../../node_modules/typescript/bin/tsc", at("extension/node_modules/.bin/tsc"));
