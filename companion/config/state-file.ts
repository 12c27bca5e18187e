import { appendFileSync, renameSync, rmSync } from "node:fs";
import * as z from "zod";
import { messageOf } from "../../shared/errors";
import { menuBarFetch } from "../../shared/methods";
import { limit, REQUEST_KINDS, sessionId, type Problem } from "../../shared/protocol";
import { parseJson } from "../../shared/text";
import { readText, unwritable, writeAtomically } from "../system/files";

// This schema is also the filter on the way out: a field that it does not name is never written.
// That is what keeps titles, prompts, commands and replies off the disk.

const text = z.string().optional();
const flag = z.boolean().optional();
const times = z.record(z.string(), z.number());
const processId = z.object({ pid: z.int().positive(), start: text });
const kind = z.enum(REQUEST_KINDS);
const idleReason = z.enum(["finished", "failed", "interrupted", "ready"]);
const waiting = z.object({ state: z.literal("waiting"), reason: z.enum([...REQUEST_KINDS, "other"]) });
const running = z.object({ state: z.literal("running") });
const idle = z.object({ state: z.literal("idle") });

const testimony = { at: z.number() };
const witness = z.discriminatedUnion("state", [
  waiting.extend(testimony),
  running.extend(testimony),
  idle.extend(testimony),
]);
const standing = { since: z.number(), stale: z.boolean() };
const shown = z.discriminatedUnion("state", [
  waiting.extend(standing),
  running.extend({ ...standing, reason: z.enum(["working", "retrying"]) }),
  idle.extend({ ...standing, reason: idleReason.or(z.literal("suspended")) }),
]);
const terminal = z.object({
  process: processId.optional(),
  env: z.record(z.string(), z.string()),
  missing: z.enum(["none", "unsure"]).optional(),
});
const end = z.object({ at: z.number(), reason: idleReason, viewed: flag, isQuiet: flag });
const tick = z.object({ unseen: z.boolean() });
const request = z.object({ id: z.string(), key: z.string(), kind, at: z.number(), outlivesTurn: z.boolean() });

const texts = z.record(z.string(), z.string());
const needs = z.object({ paths: z.array(z.string()), digests: texts, withheld: z.array(z.string()) });

const session = z.object({
  id: sessionId,
  facts: z.object({
    agent: z.string(),
    agentLabel: text,
    agentSessionId: z.string(),
    surface: z.object({ id: z.string(), label: z.string() }).optional(),
    process: processId.optional(),
    terminal: terminal.optional(),
    cwd: text,
    resumeCommand: text,
    resumeFolder: text,
    launch: needs.extend({ variables: texts, options: z.array(z.string()) }).optional(),
    transcript: text,
    wasStopped: flag,
    awaited: z.object({ agent: z.string(), hasPrompt: z.boolean() }).optional(),
  }),
  turn: z.object({ id: text, startedAt: z.number(), tick: tick.optional(), end: end.optional() }).optional(),
  knownTurns: z.array(z.string()),
  choreSince: z.number().optional(),
  requests: z.array(request.extend({ tentative: flag, unwitnessed: flag })),
  witness: witness.optional(),
  heardAt: z.number(),
  isInDoubt: flag,
  unknownFrom: z.number().optional(),
  retry: z.object({ since: z.number(), lastAt: z.number(), nextAt: z.number().optional() }).optional(),
  suspendedAt: z.number().optional(),
  scheduledAt: z.number().optional(),
  mutedAt: z.number().optional(),
  snooze: z.object({ until: z.number(), since: z.number(), requests: z.array(z.string()) }).optional(),
  outbox: z.object({ pending: z.number(), held: z.number(), dropped: z.number() }).optional(),
  shown: shown.optional(),
});

const ended = z.object({
  id: sessionId,
  agent: z.string(),
  agentLabel: text,
  cwd: text,
  repository: text,
  worktree: text,
  resumeCommand: text,
  needs: needs.extend({ folder: text }).optional(),
  transcript: text,
  endedAt: z.number(),
  how: z.string(),
  unseen: z.boolean(),
});

/** What has been done about sending one session's wait to the phone. */
const push = z.object({
  /** When the wait began, by the clock of its own machine. */
  wait: z.number(),
  /** The machine that sends this wait to the phone, so that two machines don't both send it. */
  by: text,
  /** The ntfy id of this machine's push, which a burst of waits share. Undefined if another machine pushes the wait. */
  sequence: text,
  isSent: flag,
  /** The id of the request that the push shows. */
  request: text,
});

const banner = z.object({
  process: processId.optional(),
  notification: z.object({ id: z.number(), service: z.string() }).optional(),
});

const alert = banner.extend({
  told: times,
  up: z.boolean(),
  shownIn: z.enum(["nothing yet", "burst"]).optional(),
});

/** All that is stored about no session in particular. */
const general = z.object({
  ended: z.array(ended).default([]),
  limits: z.array(limit.extend({ alerted: flag })).default([]),
  recentFolders: z.array(z.string()).default([]),
  burst: banner.optional(),
  refusedRemotes: times.default({}),
  pausedUntil: z.number().optional(),
  silenced: z.array(z.string()).default([]),
  grants: z.record(z.string(), z.string()).default({}),
  /** When a conversation last left the list. */
  lastDepartureAt: z.number().optional(),
  /** The terminal that the latest session was in. */
  usualTerminal: text,
  agentsHeardAt: times,
  menuBar: z.object({ deeplink: menuBarFetch.shape.deeplink, heardAt: z.number() }).optional(),
});

const stored = general.extend({
  version: z.literal(1),
  savedAt: z.number(),
  sessions: z.array(session),
  alerts: z.record(sessionId, alert),
  pushes: z.record(sessionId, push).default({}),
});

/** All that is stored under one session's id. A part that is missing has gone. */
const entry = z.object({ id: sessionId, session: session.optional(), alert: alert.optional(), push: push.optional() });

/** One line of the journal. It counts only for the state file whose `savedAt` it `follows`. */
const amendment = z.object({
  version: z.literal(1),
  follows: z.number(),
  savedAt: z.number(),
  entries: z.array(entry),
  general: general.optional(),
});

export type StoredState = Omit<z.infer<typeof stored>, "version">;
export type Amendment = Omit<z.infer<typeof amendment>, "version">;

const journalOf = (file: string) => `${file}.journal`;

const empty = (): StoredState => stored.parse({ version: 1, savedAt: 0, sessions: [], alerts: {}, agentsHeardAt: {} });

/** Undefined if the file is missing or cannot be used. */
export const peekState = (file: string): StoredState | undefined => parseState(file, readText(file) ?? "");

/** A file that cannot be used is set aside, never overwritten. */
export function loadState(file: string): { state: StoredState; problem?: Problem } {
  const remedy = "Nothing to do: sessions are listed again as they are found or heard from.";
  const failure = (message: string) => ({ state: empty(), problem: { code: "bad-state", message, remedy } });
  try {
    const text = readText(file);
    const state = text === undefined ? empty() : parseState(file, text);
    if (state) return { state };
    const aside = `${file}.${Date.now()}.unread`;
    renameSync(file, aside);
    return failure(`The state file is damaged or from a newer Beckon. It was set aside as ${aside}.`);
  } catch (error) {
    return failure(messageOf(error));
  }
}

function parseState(file: string, text: string): StoredState | undefined {
  let state: StoredState | undefined = stored.safeParse(parseJson(text)).data;
  if (!state) return undefined;
  const { savedAt, alerts, pushes } = state;
  const sessions = Object.fromEntries(state.sessions.map((each) => [each.id, each]));
  for (const line of readText(journalOf(file))?.split("\n") ?? []) {
    // A crash or a full disk may have cut a line short.
    const news = amendment.safeParse(parseJson(line)).data;
    if (news?.follows !== savedAt) continue;
    state = { ...(news.general ?? state), savedAt: news.savedAt, sessions: [], alerts, pushes };
    for (const { id, session, alert, push } of news.entries) {
      put(sessions, id, session);
      put(alerts, id, alert);
      put(pushes, id, push);
    }
  }
  return { ...state, sessions: Object.values(sessions) };
}

function put<T>(record: Record<string, T>, id: string, value?: T): void {
  if (value) record[id] = value;
  else delete record[id];
}

// Neither kind of write waits for the disk: a power cut ends the sessions anyway.

/** Writes the whole state, which makes the journal needless. */
export function saveState(file: string, state: StoredState): void {
  writeAtomically(file, JSON.stringify(stored.parse({ version: 1, ...state })), 0o600, { flush: false });
  rmSync(journalOf(file), { force: true });
}

/** Adds a line to the journal, at a cost that does not depend on the number of sessions. */
export function amendState(file: string, news: Amendment): void {
  const line = amendment.parse({ version: 1, ...news });
  try {
    // The line break comes first, to part this line from one that was cut short.
    appendFileSync(journalOf(file), `\n${JSON.stringify(line)}`, { mode: 0o600 });
  } catch (cause) {
    throw unwritable(journalOf(file), cause);
  }
}
