import { spawn } from "node:child_process";
import { once } from "node:events";
import { basename } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { plainEnvironment } from "../../shared/environment";
import { BeckonError, type Remedy } from "../../shared/errors";
import type { Terminal } from "../sessions/evidence";
import { processes, readProcessTable } from "../system/processes";
import { findProgram, run, type Outcome } from "../system/run";
import { inShell } from "../system/shell";
import type { Automation } from "./automation";
import type { Bookmark, Opener, WindowOptions } from "./driver";
import { editorTerminal, findEditorShell } from "./drivers/editor-terminal";
import { newWindowInDefaultServer } from "./drivers/tmux";
import { DRIVERS, OPENERS } from "./index";
import { jump } from "./jump";
import { isMultiplexer, locate } from "./locate";
import type { Variables } from "./place";
import { findRoute, surround } from "./route";

/** A terminal that cannot open its window exits within this time. */
const START_MS = 700;

/** The terminals that Beckon can start. */
const PROGRAMS = OPENERS.filter(({ inEditor }) => !inEditor);

/** Runs one of Beckon's own commands in a new window of the terminal that the user chose. */
export async function openInTerminal(
  command: string,
  choice: string,
  automation: Automation,
  folder?: string,
): Promise<void> {
  // Some terminals are given the command as typed keys, where a control character would act as a key.
  const outcome: Outcome = /\p{Cc}/u.test(command)
    ? { ok: false, error: "its folder's name holds a control character" }
    : await open(command, choice, automation, folder);
  if (outcome.ok) return;
  const advice = "Run the command yourself, or choose another terminal.";
  const remedy: Remedy = { advice, action: { name: "change-setting", key: "terminal" } };
  throw new BeckonError("no-terminal", `No terminal was opened: ${outcome.error}.`, remedy);
}

export interface TmuxWindow extends WindowOptions {
  command: string;
  /** Told the pid of the window's shell. */
  onStart?(pid: number): void;
}

/**
 * Runs a command in a new tmux window, beside the first candidate that is an attached pane. False if none is.
 * A window in the background needs no terminal, so any pane will do, or else the user's default server.
 */
export async function openInTmux(window: TmuxWindow, candidates: Terminal[], automation: Automation): Promise<boolean> {
  const table = readProcessTable();
  const argv = inShell(window.command);
  let pid: number | undefined;
  for (const terminal of candidates) {
    const [pane] = await findRoute(terminal, table, automation, 1);
    if (pane?.client || window.isBackground) pid = await pane?.newWindow?.(argv, window);
    if (pid) break;
  }
  if (window.isBackground) pid ??= await newWindowInDefaultServer(argv, window);
  if (!pid) return false;
  window.onStart?.(pid);
  if (!window.isBackground) await jump({ terminal: { process: { pid }, env: {} } }, automation);
  return true;
}

/** What a new window's shell starts with: the variables of the tmux that `openInTmux` would choose, or a terminal's. */
export async function inheritedVariables(candidates: Terminal[], automation: Automation): Promise<NodeJS.ProcessEnv> {
  const table = readProcessTable();
  for (const terminal of candidates) {
    const [pane] = await findRoute(terminal, table, automation, 1);
    const server = pane?.client && pane.newWindow && (await locate(terminal, table)).lineage.find(isMultiplexer);
    if (server) return { ...plainEnvironment(), ...(await processes.environment(server.pid)) };
  }
  return process.platform === "darwin" ? plainEnvironment() : process.env;
}

/** The name of the terminal that shows a session, through tmux too, if Beckon can open a window of it. */
export async function findOpener(terminal: Terminal, automation: Automation): Promise<string | undefined> {
  const table = readProcessTable();
  const place = await locate(terminal, table);
  const client = place.lineage.some(isMultiplexer) ? (await surround(place, automation)).pane?.client : undefined;
  const outermost = client ? await locate(client, table) : place;
  if (findEditorShell(outermost, automation.editorWindows())) return editorTerminal.opener?.name;
  const { command = "" } = outermost.owner ?? {};
  const isOwner = ({ name, process }: Opener) => (process ? process.test(command) : basename(command).startsWith(name));
  return PROGRAMS.filter(isOwner).find(isAvailable)?.name;
}

/** What a new terminal takes the front from: that terminal's other tabs, and the desktop's other windows. */
export function bookmarksForOpening(choice: string): Bookmark[] {
  const chosen = chooseOpener(choice);
  return DRIVERS.filter(({ platform = process.platform }) => platform === process.platform)
    .filter(({ layer, opener }) => layer === "desktop" || (opener && opener === chosen))
    .flatMap(({ bookmark }) => bookmark?.(process.env as Variables) ?? []);
}

const chooseOpener = (choice: string) =>
  choice === "auto"
    ? [...PROGRAMS.filter(({ defaultOn }) => defaultOn === process.platform), ...PROGRAMS].find(isAvailable)
    : OPENERS.find(({ name }) => name === choice);

async function open(command: string, choice: string, automation: Automation, folder?: string): Promise<Outcome> {
  const opener = chooseOpener(choice);
  if (opener?.inEditor) return opener.inEditor(command, automation.editorWindows(), folder);
  if (!opener || !isAvailable(opener))
    return { ok: false, error: `${opener?.name ?? "a terminal that Beckon knows"} is not installed` };
  const { name, args = [], script } = opener;
  const argv = [...args, ...inShell(command)];
  if (process.platform === "darwin")
    return script
      ? automation.tell(script.app, script.source, command)
      : run("open", ["-n", "-a", name, "--args", ...argv]);

  const env = { ...process.env, TMUX: undefined, TMUX_PANE: undefined };
  const child = spawn(findProgram(name) ?? name, argv, { env, detached: true, stdio: "ignore" });
  child.unref();
  const failed = once(child, "exit").then(
    ([status]) => status !== 0,
    () => true,
  );
  return (await Promise.race([failed, sleep(START_MS, false)]))
    ? { ok: false, error: `${name} could not open a window` }
    : { ok: true, stdout: "" };
}

/** On macOS a terminal is an application, and only trying to open it shows whether it is installed. */
const isAvailable = ({ name, args, script }: Opener) =>
  process.platform === "darwin" || ((args || !script) && findProgram(name));
