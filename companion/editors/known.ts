import { existsSync, readFileSync, statSync } from "node:fs";
import { homedir } from "node:os";
import { delimiter, join } from "node:path";
import { orUndefined } from "../../shared/errors";
import { realPath } from "../system/files";
import { findOnPath, searchPath } from "../system/run";

const LARGEST_SHIM_BYTES = 65_536;

/** An editor that takes Beckon's extension. */
export interface Editor {
  name: string;
  label: string;
  commands: string[];
  /** Its bundles on macOS, which hold its command whether or not that is on the PATH. */
  apps: string[];
}

export const EDITORS: Editor[] = [
  { name: "vscode", label: "VS Code", commands: ["code"], apps: ["Visual Studio Code"] },
  {
    name: "vscode-insiders",
    label: "VS Code Insiders",
    commands: ["code-insiders"],
    apps: ["Visual Studio Code - Insiders"],
  },
  { name: "cursor", label: "Cursor", commands: ["cursor"], apps: ["Cursor"] },
  { name: "windsurf", label: "Windsurf", commands: ["devin-desktop", "windsurf"], apps: ["Devin", "Windsurf"] },
  { name: "vscodium", label: "VSCodium", commands: ["codium"], apps: ["VSCodium"] },
  { name: "code-server", label: "code-server", commands: ["code-server"], apps: [] },
];

/** Where the editor's command is. BECKON_EDITOR_PATH names folders to search in place of the usual ones. */
export function findCommand(editor: Editor): string | undefined {
  const usual = [searchPath(), "/Applications", join(homedir(), "Applications")].join(delimiter);
  const folders = (process.env.BECKON_EDITOR_PATH ?? usual).split(delimiter);
  const inBundles = folders.flatMap((folder) => commandsInBundles(editor, folder));
  const onPath = editor.commands.flatMap((command) => folders.flatMap((folder) => findOnPath(command, folder) ?? []));
  return (
    inBundles.find(existsSync) ?? onPath.find((command) => !isAnothersCommand(command, editor) && !isShim(command))
  );
}

/** Insiders names its command `code` within its bundle. */
const commandsInBundles = ({ apps, commands }: Editor, folder: string) =>
  apps.flatMap((app) =>
    [...commands, "code"].map((command) => join(folder, `${app}.app/Contents/Resources/app/bin`, command)),
  );

/** Cursor's command-line agent installs a script named `cursor`, which only looks for the editor further along the PATH. */
function isShim(command: string): boolean {
  const script = orUndefined(() => (statSync(command).size < LARGEST_SHIM_BYTES ? readFileSync(command, "utf8") : ""));
  return !!script?.includes("No Cursor IDE installation found");
}

/** Cursor offers to link its own command as `code`. */
function isAnothersCommand(command: string, editor: Editor): boolean {
  const others = EDITORS.filter((other) => other !== editor).flatMap(({ apps }) => apps);
  return others.some((app) => realPath(command).includes(`/${app}.app/`));
}
