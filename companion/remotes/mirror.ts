import { createHash } from "node:crypto";
import { problemOf, type Problem } from "../../shared/errors";
import { sessionId, type Ended, type Row } from "../../shared/protocol";
import { HOST_MARK } from "../../shared/sessions";
import { excerpt, startOf, withoutControls } from "../../shared/text";
import { MAX_OPEN_REQUESTS, MAX_SESSIONS } from "../sessions/capacity";
import { MAX_ENDED } from "../sessions/ended";
import type { ListedSession, Turn } from "../sessions/session";
import type { Remote } from "./list";
import { sshCommand } from "./ssh";

const MAX_TEXT = 2000;

/** Another machine's row, with local ids and times (`row`) and as sent (`original`). It never enters the ledger. */
export interface Mirrored extends ListedSession {
  row: Row;
  original: Row;
}

/** A copy of the value with every string cut short and safe to show. */
export const sanitizeRemote = <T>(value: T): T =>
  JSON.parse(JSON.stringify(value), (_, each: unknown) =>
    typeof each === "string" ? withoutControls(startOf(each, MAX_TEXT)) : each,
  ) as T;

export const prefixOf = (host: string): string => `${host.replace("@", ":")}${HOST_MARK}`;

/** The id by which a session or a request of that machine is known here. */
export function idOn(host: string, id: string): string {
  const plain = prefixOf(host) + id;
  return sessionId.safeParse(plain).success
    ? plain
    : prefixOf(host) + createHash("sha256").update(id).digest("hex").slice(0, 24);
}

/** Converts a machine's rows to local ids and times. `known` is the result of the previous call. */
export function mirror(remote: Remote, rows: Row[], clockOffset: number, known: Map<string, Mirrored>) {
  const own = rows.filter(({ host }) => host === undefined).slice(0, MAX_SESSIONS);
  return new Map(
    own.map((sent): [string, Mirrored] => {
      const original = { ...sent, requests: sent.requests.slice(0, MAX_OPEN_REQUESTS) };
      const row = adopt(remote, sanitizeRemote(original), clockOffset);
      const session = { id: row.id, turn: turnOf(sent, known.get(row.id)), mutedAt: row.muted ? 0 : undefined };
      return [row.id, { row, original, clockOffset, session }];
    }),
  );
}

export const mirrorEnded = (remote: Remote, ended: Ended[], clockOffset: number): Ended[] =>
  sanitizeRemote(ended.filter(({ host }) => host === undefined).slice(0, MAX_ENDED)).map((each) => ({
    ...onMachine(remote, each),
    endedAt: each.endedAt + clockOffset,
  }));

const onMachine = <T extends Row | Ended>({ name: host, command }: Remote, each: T): T => ({
  ...each,
  id: idOn(host, each.id),
  host,
  title: excerpt(each.title),
  resumeCommand: each.resumeCommand && !command ? sshCommand(host, each.resumeCommand) : undefined,
});

/** A row of that machine, with local ids and times. */
export function adopt(remote: Remote, row: Row, clockOffset: number): Row {
  const host = remote.name;
  const { since, stuckSince, requests, conflict, snoozedUntil } = row;
  return {
    ...onMachine(remote, row),
    since: since + clockOffset,
    stuckSince: stuckSince && stuckSince + clockOffset,
    snoozedUntil: snoozedUntil && snoozedUntil + clockOffset,
    requests: requests.map((request) => ({ ...request, id: idOn(host, request.id) })),
    conflict: conflict && { ...conflict, session: idOn(host, conflict.session), until: conflict.until + clockOffset },
  };
}

/** A failure on that machine. An action is carried out here, so it stays only if it leads to a session there. */
export function adoptProblem(host: string, sent: Problem): Problem {
  const problem = sanitizeRemote(sent);
  const { code, message, remedy, advice, action } = problem;
  if (!action || action.name === "list-sessions") return problem;
  if (!("session" in action)) return { code, message, remedy: `On ${host}: ${remedy}` };
  return problemOf(code, message, { advice, action: { ...action, session: idOn(host, action.session) } });
}

/** As much of the turn as alerts need, by that machine's clock. */
function turnOf({ state, reason, since }: Row, before?: Mirrored): Turn | undefined {
  const last = before?.session.turn;
  const open = last?.end ? undefined : last;
  if (state !== "idle") return open ?? { startedAt: since, isTimed: before?.original.state === "idle" };
  if (reason === "suspended" || last?.end?.at === since) return last;
  return { startedAt: since, ...open, end: { at: since, reason: reason === "failed" ? "failed" : "finished" } };
}

/** The row once its link is down: a waiting or running state becomes stale, and nothing can be answered. */
export function disconnect(mirrored: Mirrored, now: number): Mirrored {
  const { row } = mirrored;
  const requests = row.requests.map((request) => ({ ...request, answerable: false }));
  return {
    ...mirrored,
    row: {
      ...row,
      requests,
      replyable: false,
      deliveries: undefined,
      interruptible: false,
      endable: undefined,
      ...doubt(row, now),
    },
  };
}

function doubt({ state }: Row, now: number): Partial<Row> {
  if (state === "idle") return { unseen: false, note: "disconnected" };
  if (state === "stale") return { reason: "disconnected" };
  return {
    state: "stale",
    reason: "disconnected",
    since: now,
    unseen: false,
    stuckSince: undefined,
    note: `was ${state}`,
  };
}
