import { BeckonError, messageOf } from "../../shared/errors";
import type { Jump, Result } from "../../shared/methods";
import type { Ended, Row } from "../../shared/protocol";
import { describeJump, NOBODY_WAITS } from "../../shared/wording";
import type { Alerter } from "../alerts/alerter";
import type { Terminal } from "../sessions/evidence";
import { chooseNext, type Round } from "../sessions/next";
import type { Config } from "../config/settings";
import type { RunScript } from "../terminals/automation";
import { unreached } from "../terminals/jump";
import type { JumpTarget, Terminals } from "../terminals/terminals";
import type { Trip } from "../terminals/trip";
import type { SessionDirectory } from "../feed/directory";
import type { Handlers } from "./handlers";
import { terminalOf } from "./launch";
import { findEnded, findRow } from "./lookup";

export interface JumpParts {
  alerter: Alerter;
  terminals: Terminals;
  config(): Config;
  markSeen(session: string): Promise<unknown>;
  noteVisit(row: Row): void;
  latestTerminals(): Terminal[];
  checkResume(id: string, inherited: NodeJS.ProcessEnv): Promise<void>;
}

/** The methods that take the user to a session and back, or say whether they could. */
export function jumpMethods(
  directory: SessionDirectory,
  { alerter, terminals, config, markSeen, noteVisit, latestTerminals, checkResume }: JumpParts,
): Handlers<"focus" | "next" | "back" | "open" | "reach"> {
  const { travel, back } = terminals.createWayBack();
  let round: Round | undefined;
  let last: { session: string; jump: Result<"reach">["lastJump"] } | undefined;

  async function visit(row: Row, trip: Trip, target = directory.jumpTarget(row.id), fromBanner = false) {
    const session = row.id;
    const outcome = await target.jump(trip);
    last = { session, jump: { ...outcome, at: Date.now(), fromBanner } };
    if (outcome.reached === "none") return outcome;
    noteVisit(row);
    if (directory.get(session)?.row?.unseen) await markSeen(session);
    return outcome;
  }

  /** The next session in the round, unless the user is on that one already and there is another. */
  async function choose(trip: Trip): Promise<{ row?: Row; target?: JumpTarget }> {
    const first = chooseNext(directory.rows(), round, Date.now());
    round = first.round;
    if (!first.row) return {};
    const { id } = first.row;
    const target = directory.jumpTarget(id);
    const chooseOther = () => chooseNext(directory.rows(), round, Date.now(), id);
    const other = chooseOther().row && (await target.isCurrent(trip)) ? chooseOther() : {};
    round = other.round ?? round;
    return other.row ? { row: other.row } : { row: first.row, target };
  }

  /** Runs a command that shows the session in a new terminal. */
  async function openTerminal(
    { id: session, cwd }: Pick<Row, "id" | "cwd">,
    command: string,
    trip: Trip,
    inClient?: RunScript,
  ): Promise<Jump> {
    await trip.depart(terminals.bookmarksForOpening());
    await terminals.open(command, inClient, cwd);
    trip.checks.push((later) => directory.jumpTarget(session).isCurrent(later));
    return { reached: "window", confirmed: false, reason: "a new terminal" };
  }

  async function checkResumeOnItsMachine(id: string, candidates: Terminal[] = []) {
    const origin = directory.originOf(id);
    if (origin) await origin.machine.request("checkResume", { session: origin.id });
    else await checkResume(id, await terminals.inheritedVariables(candidates));
  }

  /** Opens beside the caller, or else beside a session, if that is in tmux. Otherwise it opens a terminal. */
  async function resume(
    { id, cwd, host, unseen, resumeCommand }: Ended,
    from: number | undefined,
    trip: Trip,
    inClient?: RunScript,
  ) {
    if (unseen) await markSeen(id);
    if (!resumeCommand)
      throw new BeckonError("no-resume", `Beckon has no ssh command for ${host}.`, "Resume it on that machine.");
    const candidates = from ? [terminalOf(from)] : latestTerminals();
    await checkResumeOnItsMachine(id, candidates);
    if (!(await terminals.openInTmux({ command: resumeCommand }, candidates, inClient)))
      return openTerminal({ id, cwd }, resumeCommand, trip, inClient);
    return { reached: "pane", confirmed: false, reason: "resumed in a new tmux window" } as const;
  }

  async function open(name: string, from: number | undefined, trip: Trip, inClient?: RunScript): Promise<Jump> {
    const ended = findEnded(directory, name);
    if (ended) return resume(ended, from, trip, inClient);
    const row = findRow(directory, name);
    const { command, ...outcome } = await visit(row, trip);
    if (!command) return outcome;
    if (command === row.resumeCommand) await checkResumeOnItsMachine(row.id);
    return openTerminal(row, command, trip, inClient);
  }

  return {
    async focus({ session, fromBanner, overSsh }, inClient) {
      const row = findRow(directory, session);
      const outcome = await travel(
        (trip) => visit(row, trip, directory.jumpTarget(row.id, overSsh), fromBanner),
        inClient,
      );
      // After a click on a banner, only another banner can say why the jump fell short.
      const fellShort = outcome.reached === "none" || outcome.obstacle;
      const title = config()["alerts.showText"] ? row.title : "the session";
      if (fromBanner && fellShort) await alerter.announce("Beckon", describeJump(outcome, title));
      return outcome;
    },

    next: (_, inClient) =>
      travel(async (trip) => {
        const { row, target } = await choose(trip);
        return row
          ? { ...(await visit(row, trip, target)), session: row }
          : { ...unreached(NOBODY_WAITS), session: null };
      }, inClient),

    back: (_, inClient) => back(inClient),

    async open({ session, from, fromBanner }, inClient) {
      try {
        return await travel((trip) => open(session, from, trip, inClient), inClient);
      } catch (error) {
        if (fromBanner) await alerter.announce("Beckon", `Could not resume the session. ${messageOf(error)}`);
        throw error;
      }
    },

    async reach({ session, checkView, overSsh }) {
      const { id } = findRow(directory, session);
      const target = directory.jumpTarget(id, overSsh);
      const inView = checkView ? await target.isInView() : undefined;
      return { ...(await target.previewJump()), inView, lastJump: last?.session === id ? last.jump : undefined };
    },
  };
}
