import { cpSync, rmSync } from "node:fs";
import { join } from "node:path";
import { buildEditorExtension } from "./build-editor.mjs";
import { buildInside } from "./build-inside.mjs";

const NOTIFIER = "node_modules/node-notifier/vendor";

/** Writes the `assets/` folder that lies beside Beckon's bundle, in the npm package and in the extension alike. */
export async function buildAssets(folder) {
  const copy = (from, to) => cpSync(from, join(folder, to), { recursive: true });
  rmSync(folder, { recursive: true, force: true });
  copy("assets", ".");
  copy(join(NOTIFIER, "mac.noindex/terminal-notifier.app"), "terminal-notifier.app");
  copy(join(NOTIFIER, "terminal-notifier-LICENSE"), "terminal-notifier-LICENSE");
  await buildInside(folder);
  await buildEditorExtension(join(folder, "beckon.vsix"));
}
