import { randomUUID } from "node:crypto";
import { isAbsolute } from "node:path";
import { BeckonError } from "../../shared/errors";
import { checkFirstPrompt } from "../../shared/limits";
import type { Params, Result } from "../../shared/methods";
import { excerpt, folderName, inFolder, shellCommand } from "../../shared/text";
import { toTitle } from "../agents/kit/claims";
import { AGENTS, findAgent } from "../agents/index";
import { detectFolders } from "../agents/install/detect";
import type { Feed } from "../feed/feed";
import type { Terminal } from "../sessions/evidence";
import type { Sessions } from "../sessions/ledger";
import { isMissing, realFolder } from "../system/folders";
import { processes, readProcessTable } from "../system/processes";
import { findOnAgentsPath } from "../system/run";
import { readShellPath } from "../system/shell";
import type { RunScript } from "../terminals/automation";
import { type TmuxWindow } from "../terminals/open";
import type { Terminals } from "../terminals/terminals";
import type { Handlers } from "./handlers";
import { checkOptions, startOptions } from "./start-options";
import { followUnreported } from "./unreported";
import { nameByTime, nameFrom } from "./work-name";
import { addWorktree } from "./worktree";

const TICKET_MS = 120_000;

interface Ticket {
  command: string;
  onStart(pid: number): void;
}

/**
 * Starts an agent in a new tmux window or terminal. The client names an agent, never a command.
 * Some terminals are typed into, and shells keep a history, so the window is given only a ticket for its command.
 */
export function launchMethods(
  feed: Feed,
  terminals: Terminals,
  recentFolders: () => string[],
  beckon: () => string[],
): Handlers<"new" | "launch" | "launchOptions"> {
  const tickets = new Map<string, Ticket>();
  const listUntilHeard = followUnreported(feed);

  async function start(params: Params<"new">, inClient?: RunScript): Promise<Result<"new">> {
    const { folder: given, prompt = "", from, worktree: wanted } = params;
    const agent = findAgent(params.agent);
    checkFirstPrompt(prompt);
    if (params.background && params.where === "terminal")
      throw new BeckonError("bad-params", "A new terminal cannot open in the background.", "Choose tmux for that.");
    if (!isAbsolute(given) || (await isMissing(`${given}/`)))
      throw new BeckonError("no-folder", `There is no folder ${excerpt(given, 200)}.`, "Give an existing folder.");
    const hasPrompt = !!prompt.trim();
    const options = startOptions(agent, params);
    const { executable, PATH } = await findExecutable(agent.program, from);
    await checkOptions(agent, options, executable, PATH);
    const argv = [executable, ...options, ...(hasPrompt ? agent.promptArgs(prompt) : [])];

    const own = from ? await terminalsOfCaller(from) : [];

    const chosen = typeof wanted === "string" ? wanted.trim() : "";
    const worktree = wanted ? await addWorktree(given, chosen || nameByTime(agent.name), !!chosen) : undefined;
    const folder = worktree?.folder ?? given;
    // The name is an argument of tmux's, so it has nothing of the prompt.
    const name = nameFrom(worktree?.branch) ?? nameFrom(folderName(folder)) ?? agent.name;

    const started = {
      awaited: { agent: agent.name, hasPrompt },
      cwd: await realFolder(folder),
      title: toTitle(prompt),
    };
    let listing: Promise<void> | undefined;
    // tmux tells the pid at once, so a shell that stops at a question is listed too. A terminal tells it with the ticket.
    function onStart(pid: number) {
      listing ??= listUntilHeard(started, pid);
    }
    const ticket = randomUUID();
    tickets.set(ticket, { command: inFolder(folder, shellCommand("exec", ...argv)), onStart });
    setTimeout(() => tickets.delete(ticket), TICKET_MS).unref();
    const command = shellCommand("sh", "-c", /* sh */ 'eval "$("$@" $$)"', "sh", ...beckon(), "launch", ticket);

    try {
      const opened = await open(
        { command, name, isBackground: params.background, onStart },
        { ...params, folder },
        own,
        inClient,
      );
      return { opened, folder, branch: worktree?.branch, window: opened === "tmux" ? name : undefined };
    } catch (error) {
      // A terminal that opens after all must not start the agent.
      tickets.delete(ticket);
      await worktree?.discard();
      throw error;
    }
  }

  async function open(
    window: TmuxWindow,
    { where = "auto", folder }: Params<"new">,
    own: Terminal[],
    inClient?: RunScript,
  ) {
    const staysWithCaller = own.length && where === "auto" && !window.isBackground;
    const known = staysWithCaller ? own : [...own, ...latestTerminals(feed.ledger)];
    const candidates = where === "terminal" ? [] : known;
    if (await terminals.openInTmux(window, candidates, inClient)) return "tmux";
    // Beckon starts no tmux server: it would have Beckon's environment, and under systemd it would end with Beckon.
    if (window.isBackground)
      throw new BeckonError(
        "no-tmux",
        "Starting in the background needs tmux, and no running tmux was found.",
        "Start tmux first, or start the session in the foreground.",
      );
    const remedy = "Run this inside tmux, or choose a terminal.";
    if (where === "tmux")
      throw new BeckonError("no-tmux", "No tmux session with a terminal attached is known.", remedy);
    await terminals.open(window.command, inClient, folder);
    return "terminal";
  }

  function redeem({ ticket, pid }: Params<"launch">): Result<"launch"> {
    const found = tickets.get(ticket);
    tickets.delete(ticket);
    if (!found)
      throw new BeckonError("too-late", "That session has been started already, or too long ago.", {
        action: { name: "new-session" },
      });
    if (pid) found.onStart(pid);
    return { command: found.command };
  }

  async function launchOptions() {
    const installed = AGENTS.filter((each) => detectFolders(each).length);
    const agents = (installed.length ? installed : AGENTS).map(({ name, label, planArgs }) => ({
      name,
      label,
      plans: !!planArgs,
    }));
    const folders = await Promise.all(recentFolders().map(async (folder) => ((await isMissing(folder)) ? [] : folder)));
    return { agents, folders: folders.flat() };
  }

  return { new: start, launch: redeem, launchOptions };
}

export const terminalOf = (pid: number): Terminal => ({ process: { pid }, env: {} });

/** The caller and its shell, which is still there if the user stops waiting for a checkout. */
async function terminalsOfCaller(pid: number): Promise<Terminal[]> {
  const [, parent] = await readProcessTable().lineage({ pid });
  return [terminalOf(pid), ...(parent?.tty ? [terminalOf(parent.pid)] : [])];
}

/** The sessions' terminals, starting with the one that was in use last. */
export const latestTerminals = (sessions: Sessions): Terminal[] =>
  sessions
    .all()
    .sort((a, b) => b.heardAt - a.heardAt)
    .flatMap(({ facts }) => facts.terminal ?? []);

/** Finds the copy of a program that the user would run: on the caller's PATH, or else on that of the user's shell. */
async function findExecutable(name: string, caller?: number) {
  const callersPath = caller ? (await processes.environment(caller))?.PATH : undefined;
  const callers = callersPath && (await findOnAgentsPath(name, callersPath));
  if (callers) return { executable: callers, PATH: callersPath };
  const PATH = await readShellPath();
  const executable = await findOnAgentsPath(name, PATH);
  if (executable) return { executable, PATH };
  const remedy = "Install it first. If it is a shell alias, put its folder on the PATH.";
  throw new BeckonError("no-agent", `${name} is not installed, or not on your shell's PATH.`, remedy);
}
