import { mkdtempSync, readFileSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { strFromU8, strToU8, unzipSync, zipSync } from "fflate";
import { BeckonError } from "../../shared/errors";
import { shellCommand } from "../../shared/text";
import { removeTree, tilde, toJson } from "../system/files";
import { asset } from "../system/release";
import { run } from "../system/run";
import type manifest from "./inside/manifest.json";

const ID = "beckon.beckon";
const MANIFEST = "extension/package.json";
const TIME_LIMIT_MS = 60_000;

/** The version of Beckon's extension that the editor with this command has, if it has any. */
export async function installedVersion(command: string): Promise<string | undefined> {
  const listed = await runEditor(command, "--list-extensions", "--show-versions");
  return listed
    .split("\n")
    .find((line) => line.startsWith(`${ID}@`))
    ?.slice(`${ID}@`.length);
}

export async function installExtension(command: string, socket: string): Promise<void> {
  const folder = mkdtempSync(join(tmpdir(), "beckon-"));
  const file = join(folder, "beckon.vsix");
  try {
    writeFileSync(file, packageFor(socket));
    // Without --force, an editor that has a later version installs nothing and reports success.
    await runEditor(command, "--install-extension", file, "--force");
  } finally {
    removeTree(folder);
  }
}

/** An editor fails when it is asked to remove what it does not have. */
export async function removeExtension(command: string): Promise<void> {
  if (await installedVersion(command)) await runEditor(command, "--uninstall-extension", ID);
}

/** An editor that starts from the Dock does not have BECKON_HOME, so the extension carries the socket's path. */
function packageFor(socket: string): Uint8Array {
  const files = unzipSync(readFileSync(asset("beckon.vsix")));
  const own = JSON.parse(strFromU8(files[MANIFEST] ?? new Uint8Array())) as typeof manifest;
  own.contributes.configuration.properties["beckon.socket"].default = tilde(socket);
  return zipSync({ ...files, [MANIFEST]: strToU8(toJson(own)) });
}

async function runEditor(command: string, ...args: string[]): Promise<string> {
  const outcome = await run(command, args, { timeoutMs: TIME_LIMIT_MS });
  if (outcome.ok) return outcome.stdout;
  const remedy = `Check that \`${shellCommand(command, "--list-extensions")}\` works in a terminal, then try again.`;
  throw new BeckonError("editor-failed", `${outcome.error}.`, remedy);
}
