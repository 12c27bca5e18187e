import { randomUUID } from "node:crypto";
import { AGENTS, labelOf } from "../agents/index";
import { opened } from "../agents/kit/claims";
import { describeMessage } from "../agents/kit/describe";
import type { Feed } from "../feed/feed";
import type { Facts, ProcessId } from "../sessions/evidence";
import type { Session } from "../sessions/session";
import { identify, pidExists, readProcessTable } from "../system/processes";

/** How long an agent has to report before it is listed as unconfirmed. */
const REPORT_MS = 4000;
/** An agent that should have reported by now is taken to be held at a dialog that comes before its hooks. */
const HELD_MS = 10_000;
const HELD = "It has not begun. It may be asking you to trust the folder or to sign in.";
/** The stand-in row goes under a name that no agent has, so that no agent takes it for one of its own sessions. */
const SOURCE = "launch";

export type Started = Pick<Facts, "cwd" | "title"> & Required<Pick<Facts, "awaited">>;

interface Launch extends Started {
  id: string;
  /** The agent, or the shell or wrapper above it. */
  process: ProcessId;
  /** The sessions that are known not to be this one, and those whose ancestors are being read, by `keyOf`. */
  others: Set<string>;
  checking: Set<string>;
  isDue?: boolean;
  isListed?: boolean;
}

/**
 * Gives a row to each agent that Beckon started and that has not reported, until its own session appears or its process
 * ends. Returns the function to call with the pid of a new one.
 */
export function followUnreported({ ledger, clock, subscribe, reportNow }: Feed) {
  const launches = new Set<Launch>();

  function review(launch: Launch) {
    const isOver = launch.isListed ? !ledger.get(launch.id) : !pidExists(launch.process.pid);
    if (isOver) launches.delete(launch);
    if (!launches.has(launch)) return;
    const newcomers = ledger
      .all()
      .filter((session) => session.facts.agent === launch.awaited.agent && !launch.others.has(keyOf(session)));
    for (const session of newcomers) void check(launch, session);
    // Finding a session's terminal takes a while, or fails. Until then, one in the same folder is taken for this one.
    const mayHaveReported = newcomers.some(
      ({ facts }) => facts.cwd === launch.cwd && facts.terminal?.missing !== "none",
    );
    setListed(launch, !!launch.isDue && !mayHaveReported);
  }

  /** Goes by the process that draws the session: the one that sends its hooks can be a daemon that serves many. */
  async function check(launch: Launch, session: Session) {
    const key = keyOf(session);
    const drawer = session.facts.terminal?.process;
    if (!drawer || launch.checking.has(key)) return;
    launch.checking.add(key);
    const lineage = await readProcessTable().lineage(drawer);
    launch.checking.delete(key);
    if ([drawer, ...lineage].some(({ pid }) => pid === launch.process.pid)) {
      launches.delete(launch);
      return setListed(launch, false);
    }
    // With no lineage the probe has failed, and the next change tries again.
    if (!lineage.length) return;
    launch.others.add(key);
    review(launch);
  }

  function setListed(launch: Launch, isListed: boolean) {
    if (isListed === !!launch.isListed) return;
    launch.isListed = isListed;
    const { id, process, cwd, title, awaited } = launch;
    const names = { agent: SOURCE, agentLabel: labelOf(awaited.agent), agentSessionId: "", title };
    const facts = { ...names, process, terminal: { process, env: {} }, cwd, awaited };
    reportNow(id, isListed ? { type: "seen", facts } : { type: "ended" }, SOURCE);
  }

  /** Some agents report nothing before their first prompt, so with no prompt their silence means nothing. */
  function countIfHeld(launch: Launch) {
    const { agent, hasPrompt } = launch.awaited;
    const owesReport = hasPrompt || AGENTS.find(({ name }) => name === agent)?.reportsAtStart;
    if (!launch.isListed || !owesReport) return;
    const traits = { outlivesTurn: true, unwitnessed: true };
    reportNow(launch.id, opened("start", describeMessage("question", HELD), traits), SOURCE);
  }

  for (const { id, facts } of ledger.all()) {
    const { awaited, process, cwd } = facts;
    if (awaited && process)
      launches.add({ id, awaited, process, cwd, others: new Set(), checking: new Set(), isDue: true, isListed: true });
  }
  subscribe(({ local, evidence }) => {
    if (local.length || evidence.some(({ type }) => type === "seen")) launches.forEach(review);
  });

  return async function expectAgent(started: Started, pid: number): Promise<void> {
    const others = new Set(ledger.all().map(keyOf));
    const id = `${SOURCE}:${randomUUID()}`;
    const launch: Launch = { ...started, id, others, checking: new Set(), process: await identify(pid) };
    launches.add(launch);
    review(launch);
    clock.after(REPORT_MS, () => review(Object.assign(launch, { isDue: true })));
    clock.after(HELD_MS, () => countIfHeld(launch));
  };
}

/** A conversation can move to another terminal, as when it is resumed there. It is then checked again. */
const keyOf = ({ id, facts }: Session) => `${id} ${facts.terminal?.process?.pid}`;
