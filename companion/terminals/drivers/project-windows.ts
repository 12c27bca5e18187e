import { existsSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { homedir } from "node:os";
import { dirname, join } from "node:path";
import { fileURLToPath } from "node:url";
import * as z from "zod";
import { parseJson } from "../../../shared/text";
import { isResponsive } from "../../system/folders";
import { processes } from "../../system/processes";
import { run } from "../../system/run";
import { attempt, only, type Driver } from "../driver";
import { isWithin, type Place } from "../place";
import { findApp } from "./mac-app";

type RootFinder = (cwd: string, place: Place) => Promise<string | undefined> | string | undefined;

/** Cursor may take a folder to its Agents window, and start an agent there. `app` is a name or a bundle's id. */
export const mustGetNoFolder = (app = ""): boolean => /^Cursor\b|\.230313mzl4w4u92$/.test(app);

/** Each editor's bundle name or id, and how to find the root folder of its window. */
const EDITORS: [RegExp, RootFinder][] = [
  [/^Visual Studio Code - Insiders$|VSCodeInsiders$/, openWindowOf("Code - Insiders")],
  [/^Visual Studio Code$|\.VSCode$/, openWindowOf("Code")],
  [/^VSCodium$|\.vscodium$/, openWindowOf("VSCodium")],
  [/^Devin$|^com\.exafunction\.windsurf$/, openWindowOf("Devin")],
  [/^Windsurf$/, openWindowOf("Windsurf")],
  [/^Zed\b|^dev\.zed\./, startingRepository],
  [
    /^(IntelliJ|PyCharm|WebStorm|PhpStorm|GoLand|CLion|Rider|RubyMine|RustRover|DataGrip|Android Studio|com\.jetbrains\.)/,
    ideaProject,
  ],
];

/**
 * An editor without Beckon's extension. Opening a window's own root raises that window. Any other folder would open a
 * new one, so the root must be known.
 */
export const projectWindows: Driver = {
  layer: "terminal",
  platform: "darwin",
  async find(place) {
    const app = await findApp(place);
    if (mustGetNoFolder(app?.name)) return { obstacle: "its project's window is unconfirmed" };
    const findRoot = EDITORS.find(([name]) => name.test(app?.name ?? ""))?.[1];
    if (!app || !findRoot) return undefined;
    const cwd = place.cwd ?? (place.lineage[0] && (await processes.openFiles(place.lineage[0].pid)).cwd);
    const root = cwd && (await isResponsive(cwd)) && (await findRoot(cwd, place));
    if (!root) return { obstacle: "its project's window is not known" };
    const focus = async () => attempt(await run("open", [...app.args, root]), false);
    return { reach: "window", name: `its project's window in ${app.name}`, raises: true, focus };
  },
};

const window = z.object({ folder: z.string().optional() });
const storage = z.object({
  windowsState: z.object({ lastActiveWindow: window.optional(), openedWindows: z.array(window).default([]) }),
});

/** VS Code and its forks note their open windows whenever one loses the focus. */
function openWindowOf(product: string): RootFinder {
  return async (cwd) => {
    const file = join(homedir(), "Library/Application Support", product, "User/globalStorage/storage.json");
    const state = storage.safeParse(parseJson(await readFile(file, "utf8").catch(() => ""))).data?.windowsState;
    const folders = [state?.lastActiveWindow, ...(state?.openedWindows ?? [])].flatMap((each) =>
      each?.folder?.startsWith("file:///") ? [fileURLToPath(each.folder)] : [],
    );
    return only([...new Set(folders)].filter((root) => isWithin(cwd, root)));
  };
}

function ideaProject(cwd: string): string | undefined {
  if (existsSync(join(cwd, ".idea"))) return cwd;
  return dirname(cwd) === cwd ? undefined : ideaProject(dirname(cwd));
}

/** Zed starts a terminal in its project's root. The shell's folder is trusted only if it is a git root too. */
async function startingRepository(cwd: string, { lineage, tty }: Place): Promise<string | undefined> {
  const shell = lineage.findLast((each) => each.tty === tty && !each.command.endsWith("login"));
  // macOS hides the variables of its own shells, so the folder that the shell is in now must often do.
  const root = shell && ((await processes.environment(shell.pid))?.PWD ?? (await processes.openFiles(shell.pid)).cwd);
  return root && isWithin(cwd, root) && existsSync(join(root, ".git")) ? root : undefined;
}
