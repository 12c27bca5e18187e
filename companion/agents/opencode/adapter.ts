import * as z from "zod";
import { type RequestKind } from "../../../shared/protocol";
import { fieldsOf, shellCommand } from "../../../shared/text";
import type { Testimony } from "../../sessions/evidence";
import type { Claim, Evidence } from "../legacy";
import type { Session } from "../../sessions/session";
import type { Hook, ObserverContext } from "../legacy";
import type { Caller } from "../kit/caller";
import { closed, opened, rowId, toTitle } from "../kit/claims";
import { about } from "../legacy";
import { describeQuestions, describeTool, SHELL } from "../kit/describe";
import { id, lenient, name, parsePayload, path, text } from "../kit/fields";
import { readInvocation } from "./command-line";
import { describeForm, form } from "./forms";
import { UNKNOWN_TERMINAL } from "./pairing";
import type { Viewers } from "./viewers";

const payload = z.object({
  sessionID: name,
  directory: path,
  lastReply: text,
  listener: name,
  serverUrl: lenient(z.string().regex(/^https?:\/\/\S+$/)),
  info: lenient(z.object({ id, parentID: name, title: text, directory: path })),
  status: lenient(z.object({ type: name })),
  error: lenient(z.object({ name, data: lenient(z.object({ message: text })) })),
  id: name,
  requestID: name,
  reply: name,
  permission: name,
  patterns: z.array(z.string()).catch([]),
  metadata: z.unknown().optional(),
  questions: z.unknown().optional(),
  form: lenient(form),
  outlivesTurn: lenient(z.boolean()),
});
type Payload = z.infer<typeof payload>;

const KEPT_UNLISTED = 50;

interface Conversation {
  title?: string;
  cwd?: string;
  /** The name under which the plugin that reports this conversation waits for orders. */
  listener?: string;
  busy: boolean;
  /** The open requests by id, including those of subagents. */
  asking: Map<string, { kind: RequestKind; by: string; outlivesTurn: boolean }>;
  /** How the turn ends, if it goes idle with no more work. */
  ending?: { reason: "failed" | "interrupted"; reply?: string };
}

/** Turns the plugin's events into evidence. The events cover every change of state, so they serve as the witness. */
export function createAdapter({ sessions, listHeadless }: ObserverContext, viewers: Viewers) {
  const conversations = new Map<string, Conversation>();
  const roots = new Map<string, string>();

  function hook({ event, payload: raw, env, at }: Hook, caller?: Caller): Evidence[] {
    const parsed = parsePayload(payload, raw);
    const { info, directory, serverUrl } = parsed;
    const sender = parsed.sessionID ?? info?.id;
    const { command, isShared } = readInvocation(caller?.args ?? []);
    if (!sender || (command === "run" && !listHeadless())) return [];
    if (info?.parentID) roots.set(sender, roots.get(info.parentID) ?? info.parentID);
    const agentSessionId = roots.get(sender) ?? sender;
    const row = rowId("opencode", agentSessionId);
    const isRoot = sender === agentSessionId;
    if (event === "session.deleted") return isRoot ? about(row, [{ type: "ended" }], event, at) : [];
    if (event === "disposed")
      return sessions.get(row)
        ? about(row, [{ type: "seen", facts: { agent: "opencode", agentSessionId, isLeaving: true } }], event, at)
        : [];

    const conversation: Conversation = conversations.get(row) ?? { busy: false, asking: new Map() };
    conversations.set(row, conversation);
    conversation.listener = parsed.listener && `opencode/${parsed.listener}`;
    if (isRoot && info) {
      conversation.cwd = info.directory;
      conversation.title = info.title?.startsWith("New session - ") ? undefined : toTitle(info.title);
    }
    const session = sessions.get(row);
    const claims = interpret(event, parsed, { conversation, sender, isRoot, session });
    // The plugin also repeats conversations that its terminal left long ago.
    if (!session && !conversation.busy && !conversation.asking.size) return noteUnlisted(row);

    const { title, cwd = directory } = conversation;
    const process = caller && { pid: caller.pid, start: caller.start };
    // A turn that is under way can be seen only through its own server.
    const attach = serverUrl && conversation.busy ? ["attach", serverUrl, ...(cwd ? ["--dir", cwd] : [])] : [];
    const resumeCommand = shellCommand("opencode", ...attach, "--session", agentSessionId);
    // placement.ts follows the conversation's terminal from here on.
    const terminal = isShared && command ? UNKNOWN_TERMINAL : { process, env };
    const isFollowed = session && (isShared || viewers.has(caller?.pid));
    const place = isFollowed ? {} : (viewers.placeOf({ agentSessionId }) ?? { terminal });
    const facts = {
      agent: "opencode",
      agentSessionId,
      title,
      cwd,
      process,
      ...place,
      resumeCommand,
      resumeFolder: cwd,
    };
    const isLeft = ({ id, facts, shown }: Session) =>
      facts.agent === "opencode" && facts.process?.pid === caller?.pid && id !== row && shown?.state === "idle";
    const left = !session && caller?.tty && !command && !isShared ? sessions.all().filter(isLeft) : [];
    const succession = left.map(({ id }): Claim => ({ type: "replaces", previous: id }));
    const state = claims ? [...claims, witness(conversation)] : [];
    return about(row, [{ type: "seen", facts }, ...succession, ...state], event, at);
  }

  /** `forget` is never called for a conversation with no row. Keep only the latest few, in case a turn follows. */
  function noteUnlisted(row: string): Evidence[] {
    const unlisted = [...conversations.keys()].filter((id) => id !== row && !sessions.get(id));
    for (const id of unlisted.slice(0, -KEPT_UNLISTED)) conversations.delete(id);
    return [];
  }

  function forget({ id, facts }: Session) {
    conversations.delete(id);
    for (const [child, root] of roots) if (root === facts.agentSessionId) roots.delete(child);
  }

  return { hook, forget, listenerOf: ({ id }: Session) => conversations.get(id)?.listener ?? "" };
}

/** `sender` is the session that sent the event: the conversation's root, or one of its subagents. */
type Context = { conversation: Conversation; sender: string; isRoot: boolean; session?: Session };

/** Undefined for an event that says nothing of the state. */
function interpret(event: string, payload: Payload, { conversation, sender, isRoot, session }: Context) {
  const { asking } = conversation;
  const { id, requestID = "", status, error, reply, lastReply, outlivesTurn = false } = payload;
  const inTurn = session?.turn && !session.turn.end;
  const work = (): Claim => {
    Object.assign(conversation, { busy: true, ending: undefined });
    return inTurn ? { type: "activity" } : { type: "turn-started", byUser: true };
  };
  const over = () => closed(session, ({ key }) => !asking.has(key));

  if (event.endsWith(".asked") && id) {
    const description = describeRequest(event, payload);
    asking.set(id, { kind: description.kind, by: sender, outlivesTurn });
    return [...(outlivesTurn ? [] : [work()]), ...over(), opened(id, description, { outlivesTurn })];
  }
  if (/\.(replied|rejected)$/.test(event)) {
    asking.delete(requestID);
    if (isRoot && (reply === "reject" || event.endsWith("rejected"))) conversation.ending = { reason: "interrupted" };
    // After a restart of the companion, a reply can be the first event that is seen of an open turn.
    conversation.busy ||= !!inTurn;
    return over();
  }
  if (event === "session.error" && isRoot) {
    const message = error?.data?.message;
    conversation.ending =
      error?.name === "MessageAbortedError" ? { reason: "interrupted" } : { reason: "failed", reply: message };
    return undefined;
  }
  if (event === "session.idle" || status?.type === "idle") {
    for (const [key, open] of asking) if (!open.outlivesTurn && (isRoot || open.by === sender)) asking.delete(key);
    if (!isRoot) return conversation.busy ? over() : undefined;
    conversation.busy = false;
    const end = conversation.ending ?? { reason: "finished", reply: lastReply };
    const last: Claim = inTurn ? { type: "turn-ended", ...end } : { type: "noted", notes: { reply: end.reply } };
    return [...over(), last];
  }
  return status && isRoot ? [work(), ...over()] : undefined;
}

function witness({ asking, busy }: Conversation): Claim {
  const [first] = asking.values();
  const state = first
    ? ({ state: "waiting", reason: first.kind } as const)
    : ({ state: busy ? "running" : "idle" } as const);
  const testimony: Testimony = { ...state, undated: true };
  return { type: "status", testimony };
}

function describeRequest(event: string, payload: Payload) {
  if (payload.form) return describeForm(payload.form);
  return event === "permission.asked" ? describePermission(payload) : describeQuestions(payload);
}

function describePermission({ permission, patterns, metadata }: Payload) {
  const fields = { ...fieldsOf(metadata) };
  const { command, filepath, diff } = fields;
  const subject = typeof command === "string" ? command : patterns.join(" ");
  // Leave out what is shown already: patterns that are part of the command or the path, and a diff's header.
  const shown = [command, filepath].find((value) => typeof value === "string");
  if (!patterns.every((pattern) => shown?.includes(pattern))) fields.patterns = patterns;
  const header = `Index: ${shown}\n${"=".repeat(67)}\n--- ${shown}\n+++ ${shown}\n`;
  if (typeof diff === "string" && diff.startsWith(header)) fields.diff = diff.slice(header.length);
  const roles = /^(bash|shell)$/.test(permission ?? "") ? SHELL.roles : ({ filepath: "path" } as const);
  return describeTool(permission, fields, { subject, roles });
}
