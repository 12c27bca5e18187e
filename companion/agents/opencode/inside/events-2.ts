// The events that OpenCode 2's server gives its plugins, and what each means.
import { fieldsOf } from "../../../../shared/text";
import type { Asked, Decision, Ending, Permission } from "../reports";
import { percentOf, type Limited, type Tokens } from "./figures";
import type { Session, Tracker } from "./tracker";

/** The session that OpenCode names for a form which belongs to a folder, as an MCP server's does. */
export const NO_SESSION = "global";

export interface Location {
  directory: string;
}

export interface SessionRecord {
  parentID?: string;
  title?: string;
  location?: Location;
}

export interface ModelName {
  providerID: string;
  id: string;
}

/** What the events do not tell. */
export interface LookUp {
  /** For a session that began before the plugin. */
  session(id: string): Promise<SessionRecord>;
  model(session: string, name: ModelName): Promise<Limited | undefined>;
}

export type Form = NonNullable<Asked["form"]> & { id: string; sessionID: string };

interface PermissionRequested {
  id: string;
  action: string;
  resources: string[];
  save?: string[];
  message?: string;
  metadata?: { files?: unknown };
  /** The tool call that asks. */
  source?: { id: string };
}

/** The events of one session, each of which also has its `sessionID`. */
interface SessionEvents {
  "session.created": SessionRecord;
  "session.renamed": { title: string };
  "session.moved": { location?: Location };
  "session.deleted": object;
  "session.execution.started": object;
  "session.execution.succeeded": object;
  "session.execution.interrupted": object;
  "session.execution.failed": { error?: { message?: string } };
  "session.step.started": { agent?: string; model?: ModelName };
  "session.step.ended": { tokens: Tokens };
  "session.usage.updated": { cost: number };
  "session.retry.scheduled": { at?: number; error?: { message?: string } };
  "session.reasoning.started": object;
  "session.text.started": object;
  "session.text.ended": { text: string };
  "session.tool.input.started": { id: string; name: string };
  "session.tool.called": { id: string; input: unknown };
  "session.tool.progress": { id: string; metadata?: { toolCalls?: { tool: string }[] } };
  "session.tool.success": { id: string; metadata?: { exit?: number } };
  "session.tool.failed": { id: string };
  "permission.asked": PermissionRequested;
  "permission.replied": { requestID: string; reply: Decision };
}
type SessionEvent<Type extends keyof SessionEvents = keyof SessionEvents> = {
  [Each in Type]: { type: Each; data: SessionEvents[Each] & { sessionID: string } };
}[Type];

export type HostEvent = { id: string; location?: Location } & (
  | SessionEvent
  | { type: "form.created"; data: { form: Form } }
  | { type: "form.replied" | "form.cancelled"; data: { id: string } }
);

/** Returns the function that takes each event, one at a time. */
export function followEvents(tracker: Tracker, lookUp: LookUp) {
  /** The tool of each call, by id, which only the start of its input tells. */
  const names = new Map<string, string>();
  /** For each call, the tools of MCP servers that its script has called. */
  const mcpTools = new WeakMap<object, string[]>();
  const models = new WeakMap<Session, ModelName | undefined>();

  async function sessionOf(id: string, record?: SessionRecord): Promise<Session> {
    const known = tracker.sessions.get(id);
    if (known) return known;
    const { parentID, title, location } = record ?? (await lookUp.session(id).catch((): SessionRecord => ({})));
    if (parentID) await sessionOf(parentID);
    return tracker.describe(id, { parentID, title, directory: location?.directory });
  }

  /** The session that is calling the form's MCP server, or failing that, the likeliest one in its folder. */
  function askerOf({ metadata }: Form, location?: Location) {
    const here = [...tracker.sessions.values()].filter(({ directory }) => directory === location?.directory);
    const toolsOf = ({ calls }: Session) => [...calls.values()].flatMap((call) => mcpTools.get(call) ?? []);
    const isCalling = (session: Session) => toolsOf(session).some((tool) => tool.startsWith(`${metadata?.server}.`));
    return here.findLast(isCalling) ?? here.findLast(({ calls }) => calls.size) ?? here.at(-1);
  }

  async function hearForm(form: Form, location?: Location) {
    // A folder's form stays on the screen when the turn is interrupted.
    const outlivesTurn = form.sessionID === NO_SESSION;
    const asker = outlivesTurn ? askerOf(form, location) : await sessionOf(form.sessionID);
    if (asker) tracker.open(asker, { id: form.id, outlivesTurn, form });
  }

  function stop(session: Session, ending?: Ending) {
    session.ending = ending;
    tracker.stop(session);
  }

  async function measure(session: Session, tokens: Tokens) {
    const name = models.get(session);
    const contextPercent = name && percentOf(tokens, await lookUp.model(session.id, name));
    if (contextPercent) tracker.noteFigures(session, { contextPercent });
  }

  function endCall(session: Session, id: string, ok: boolean) {
    names.delete(id);
    tracker.endCall(session, id, ok);
  }

  const handlers: { [Type in keyof SessionEvents]: (session: Session, data: SessionEvents[Type]) => void } = {
    "session.created": () => {},
    "session.renamed": ({ id }, { title }) => tracker.describe(id, { title }),
    "session.moved": ({ id }, { location }) => tracker.describe(id, { directory: location?.directory }),
    "session.deleted": tracker.remove,
    "session.execution.started": tracker.work,
    "session.step.started"(session, { agent, model }) {
      // The plugin may have been loaded in the middle of a turn.
      tracker.work(session);
      models.set(session, model);
      tracker.noteFigures(session, { model: model?.id, mode: agent });
    },
    "session.step.ended": (session, { tokens }) => measure(session, tokens).catch(() => {}),
    "session.usage.updated": (session, { cost }) => tracker.noteFigures(session, { costUsd: cost }),
    "session.execution.succeeded": (session) => stop(session),
    "session.execution.interrupted": (session) => stop(session, { reason: "interrupted" }),
    "session.execution.failed": (session, { error }) => stop(session, { reason: "failed", reply: error?.message }),
    "session.retry.scheduled": (session, { at, error }) =>
      tracker.noteRetry(session, { reason: error?.message, nextAt: at }),
    "session.reasoning.started": (session) => tracker.noteRetry(session),
    "session.text.started": (session) => tracker.noteRetry(session),
    "session.text.ended"(session, { text }) {
      if (!session.parentID) session.lastReply = text;
    },
    "session.tool.input.started"(session, { id, name }) {
      names.set(id, name);
      tracker.noteRetry(session);
    },
    "session.tool.called": (session, { id, input }) => tracker.startCall(session, id, names.get(id), input),
    "session.tool.progress"({ calls }, { id, metadata }) {
      const call = calls.get(id);
      if (call) mcpTools.set(call, metadata?.toolCalls?.map(({ tool }) => tool) ?? []);
    },
    "session.tool.success": (session, { id, metadata }) => endCall(session, id, !metadata?.exit),
    "session.tool.failed": (session, { id }) => endCall(session, id, false),
    "permission.asked"(session, asked) {
      const call = session.calls.get(asked.source?.id ?? "");
      tracker.open(session, { id: asked.id, permission: toPermission(asked, call?.input) });
    },
    "permission.replied": (_, { requestID, reply }) => tracker.close(requestID, reply),
  };
  const handle = <Type extends keyof SessionEvents>(session: Session, { type, data }: SessionEvent<Type>) =>
    handlers[type](session, data);

  return async (event: HostEvent): Promise<void> => {
    switch (event.type) {
      case "form.created":
        return hearForm(event.data.form, event.location);
      case "form.replied":
      case "form.cancelled":
        return tracker.close(event.data.id);
      default:
        if (!Object.hasOwn(handlers, event.type)) return;
        handle(await sessionOf(event.data.sessionID, event.type === "session.created" ? event.data : undefined), event);
    }
  };
}

/** `resources` has a shell command only in pieces, so the whole comes from the tool's input. */
function toPermission(
  { action, resources, save = [], message, metadata }: PermissionRequested,
  input: unknown,
): Permission {
  const { files, ...rest } = metadata ?? {};
  const shown = diffOf(files) ?? { ...fieldsOf(input), ...(files ? { files } : {}) };
  const fields = { ...rest, ...shown, ...(message && { reason: message }) };
  return { name: action, patterns: resources, always: save, isRuleSaved: true, metadata: fields };
}

function diffOf(files: unknown) {
  const changes = Array.isArray(files) ? files.map(fieldsOf) : [];
  if (!changes.length || changes.some(({ patch }) => typeof patch !== "string")) return undefined;
  return {
    filepath: changes.length === 1 ? changes[0]?.file : undefined,
    diff: changes.map(({ patch }) => patch).join(""),
  };
}
