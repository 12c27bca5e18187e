import type { Jump } from "../../shared/methods";
import { readProcessTable, type ProcessTable } from "../system/processes";
import type { Automation } from "./automation";
import type { Attempt, Bookmark, Level, Reachable } from "./driver";
import type { JumpSubject } from "./place";
import { findRoute } from "./route";
import { bookmarksOf, stayCheck, type Trip } from "./trip";

export function unreached(reason: string, command?: string): Jump {
  return { reached: "none", confirmed: false, reason, command };
}

/** The levels between a session and the screen, or else the failed jump that says why it has none. */
export async function routeTo(subject: JumpSubject, table: ProcessTable, automation: Automation) {
  const { resumeCommand, cwd, title, overSsh, surface, app } = subject;
  const terminal = terminalOf(subject);
  const conversation = { id: subject.agentSessionId, surface: surface?.id, app };
  if (terminal?.missing === "unsure")
    return unreached("Beckon cannot tell which of several terminals it is in", resumeCommand);
  if (!terminal || terminal.missing || (terminal.process && (await table.probe(terminal.process)) === "gone")) {
    return unreached("it has no terminal", resumeCommand);
  }
  return findRoute({ ...terminal, cwd, title, overSsh, conversation }, table, automation);
}

/** A session in a panel or an app may have no terminal. It is then found by the process that runs it. */
function terminalOf({ terminal, surface, process }: JumpSubject): JumpSubject["terminal"] {
  return surface && process && !terminal?.process ? { process, env: terminal?.env ?? {} } : terminal;
}

/** Brings a session into view, and says how far it got. A `"preview"` moves nothing, and asks for no permission. */
export async function jump(subject: JumpSubject, automation: Automation, mode?: "preview"): Promise<Jump> {
  return walk(await routeTo(subject, subject.table ?? readProcessTable(), automation), mode);
}

/** Follows a route as part of a trip, which notes where the user was and where they are put. */
export async function travel(route: Level[] | Jump, trip: Trip): Promise<Jump> {
  if (!Array.isArray(route)) return route;
  const bookmarks = bookmarksOf(route);
  await trip.depart(bookmarks);
  // A level that may not have come to the front cannot show later whether the user has left it.
  const doubted = new Set<Bookmark | undefined>();
  const outcome = await walk(route, undefined, ({ bookmark }) => doubted.add(bookmark));
  trip.checks.push(...bookmarks.filter((bookmark) => !doubted.has(bookmark)).map(stayCheck));
  return outcome;
}

/** Completes a jump to an agent that has tabs of its own. */
export async function revealTab({ isInHiddenTab, reveal }: JumpSubject, outcome: Jump): Promise<Jump> {
  if (!isInHiddenTab || (outcome.reached === "none" && !outcome.command)) return outcome;
  const isRevealed = await reveal?.().then(
    () => true,
    () => false,
  );
  if (isRevealed || outcome.reached === "none") return outcome;
  const hidden = "the agent is showing another of its tabs";
  const obstacle = [outcome.obstacle, hidden].filter(Boolean).join("; ");
  return { ...outcome, confirmed: false, obstacle, reason: `${outcome.reason}; ${hidden}` };
}

async function walk(route: Level[] | Jump, mode?: "preview", onDoubt?: (level: Level) => void): Promise<Jump> {
  if (!Array.isArray(route)) return route;
  const focus = async (level: Reachable): Promise<Attempt> =>
    mode === "preview" ? { ok: true, confirmed: false, remark: level.caveat } : level.focus();
  const reached: Reachable[] = [];
  const remarks: string[] = [];
  let confirmed = true;

  // A level that fails does not stop the coarser ones around it.
  for (const level of route) {
    if (mode !== "preview") await level.prepare?.();
    const outcome: Attempt = "obstacle" in level ? { ok: false, error: level.obstacle } : await focus(level);
    // `confirmed` describes the level reached, so a failure counts only if it may hide an inner level.
    confirmed &&= outcome.ok ? outcome.confirmed : !reached.length;
    if (!outcome.ok || !outcome.confirmed) onDoubt?.(level);
    const remark = outcome.ok ? outcome.remark : outcome.error;
    if (remark) remarks.push(remark);
    if (!outcome.ok || "obstacle" in level) continue;
    reached.push(level);
    if (level.raises) break;
  }

  const command = route.find((level) => level.command)?.command;
  const [innermost] = reached;
  const obstacle = remarks.join("; ") || undefined;
  if (!innermost || command) return unreached(obstacle ?? "its terminal is not one that Beckon can raise", command);
  const names = reached.map(({ name }) => name).filter((name, i, all) => !all[i - 1]?.endsWith(name));
  const isRaised = !route.at(-1)?.client && !route.at(-1)?.viewers;
  const reason = names.join(" in ") + (obstacle ? `, but ${obstacle}` : "");
  return {
    reached: innermost.reach,
    confirmed,
    obstacle,
    reason: isRaised ? reason : `${reason}; its terminal was not raised`,
    sshPort: reached.at(-1)?.sshPort,
  };
}
