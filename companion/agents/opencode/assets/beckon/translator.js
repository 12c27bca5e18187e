// Puts OpenCode 2's events in the terms of OpenCode 1, which are the ones that the companion reads.

/** When a background subagent ends, its parent starts again within a few ms, to read the result. */
export const HAND_OVER_MS = 500;
/** The session that OpenCode names for a form which belongs to a folder, as an MCP server's does. */
const NO_SESSION = "global";
const ABORTED = { name: "MessageAbortedError" };

/** `lookUp` resolves with a session's record, and `after` runs a function later. */
export function createTranslator({ emit, lookUp, after }) {
  /** By id, in the order in which they last began to work. `calls` holds the tool calls that are under way. */
  const sessions = new Map();
  /** The session of each open request. */
  const requests = new Map();
  /** The conversations that were last reported as busy. */
  const busy = new Set();

  const rootOf = (session) => (sessions.has(session.parentID) ? rootOf(sessions.get(session.parentID)) : session);
  const workingIn = (root) => [...sessions.values()].filter((each) => each.isWorking && rootOf(each) === root);

  function describe(session, news) {
    const { id, parentID, title, directory } = Object.assign(session, news);
    emit("session.updated", { info: { id, parentID, title, directory } });
  }

  async function add(id, record) {
    const { parentID, title, location } = record ?? (await lookUp(id).catch(() => ({})));
    if (parentID && !sessions.has(parentID)) await add(parentID);
    sessions.set(id, { id, calls: new Map() });
    describe(sessions.get(id), { parentID, title, directory: location?.directory });
  }

  function work(session) {
    if (session.isWorking) return;
    Object.assign(session, { isWorking: true, error: undefined });
    sessions.delete(session.id);
    sessions.set(session.id, session);
    busy.add(rootOf(session));
    emit("session.status", { sessionID: rootOf(session).id, status: { type: "busy" } });
  }

  function stop(session, error) {
    Object.assign(session, { isWorking: false, error });
    session.calls.clear();
    for (const [id, open] of requests) if (open.session === session && !open.outlivesTurn) close(id);
    const root = rootOf(session);
    if (root === session) rest(busy.add(root) && root);
    else after(HAND_OVER_MS, () => rest(root));
  }

  /** A conversation is at work for as long as any of its subagents is. */
  function rest(root) {
    if (workingIn(root).length || !busy.delete(root)) return;
    if (root.error) emit("session.error", { sessionID: root.id, error: root.error });
    emit("session.status", { sessionID: root.id, status: { type: "idle" } });
  }

  function open(kind, session, { id, outlivesTurn, ...request }) {
    if (!outlivesTurn) work(session);
    requests.set(id, { kind, session, outlivesTurn });
    emit(`${kind}.asked`, { ...request, id, outlivesTurn, sessionID: session.id });
  }

  function close(id, decision) {
    const { kind, session } = requests.get(id) ?? {};
    if (requests.delete(id)) emit(`${kind}.replied`, { sessionID: session.id, requestID: id, decision });
  }

  /** The session that is calling the form's MCP server, or failing that, the likeliest one in its folder. */
  function askerOf({ metadata }, folder) {
    const here = [...sessions.values()].filter(({ directory }) => directory === folder);
    const isCalling = ({ calls }) =>
      [...calls.values()].some(({ toolCalls }) =>
        toolCalls?.some(({ tool }) => tool.startsWith(`${metadata?.server}.`)),
      );
    return here.findLast(isCalling) ?? here.findLast(({ calls }) => calls.size) ?? here.at(-1);
  }

  const endCall = (session, { id }) => session.calls.delete(id);
  const handlers = {
    "session.created": () => {},
    "session.renamed": (session, { title }) => describe(session, { title }),
    "session.moved": (session, { location }) => describe(session, { directory: location?.directory }),
    "session.deleted"(session) {
      stop(session, ABORTED);
      sessions.delete(session.id);
      emit("session.deleted", { info: { id: session.id } });
    },
    "session.execution.started": work,
    // The plugin may have been loaded in the middle of a turn.
    "session.step.started": work,
    "session.execution.succeeded": (session) => stop(session),
    "session.execution.interrupted": (session) => stop(session, ABORTED),
    "session.execution.failed": (session, { error }) => stop(session, { data: { message: error?.message } }),
    "session.text.ended"({ id, parentID }, { text }) {
      if (!parentID) emit("message.part.updated", { part: { type: "text", sessionID: id, text, time: { end: true } } });
    },
    "session.tool.called": ({ calls }, { id, input }) => calls.set(id, { input }),
    // The model reaches MCP servers through a script, whose progress names the tools that it has called.
    "session.tool.progress": ({ calls }, { id, metadata }) =>
      Object.assign(calls.get(id) ?? {}, { toolCalls: metadata?.toolCalls }),
    "session.tool.success": endCall,
    "session.tool.failed": endCall,
    "permission.asked": (session, request) =>
      open("permission", session, toPermission(request, session.calls.get(request.source?.id)?.input)),
    "permission.replied": (_, { requestID, reply }) => close(requestID, reply),
    "form.created"(session, { form }, location) {
      const asker = session ?? askerOf(form, location?.directory);
      // A folder's form stays on the screen when the turn is interrupted.
      if (asker) open("form", asker, { id: form.id, form, outlivesTurn: !session });
    },
    "form.replied": (_, { id }) => close(id),
    "form.cancelled": (_, { id }) => close(id),
  };

  return {
    knows: (type) => Object.hasOwn(handlers, type),
    folderOf: (id) => sessions.get(id)?.directory,
    subagentsAtWork: (id) => workingIn(sessions.get(id)).flatMap((each) => (each.parentID ? each.id : [])),

    /** Call it for one event at a time. */
    async hear({ type, data, location }) {
      const id = (data.form ?? data).sessionID;
      if (id !== NO_SESSION && !sessions.has(id)) await add(id, type === "session.created" ? data : undefined);
      handlers[type](sessions.get(id), data, location);
    },
  };
}

/** `resources` has a shell command only in pieces, so the whole comes from the tool's input. */
function toPermission({ id, action, resources, save, message, metadata: { files, ...metadata } = {} }, input) {
  const isPatch = Array.isArray(files) && files.length && files.every(({ patch }) => typeof patch === "string");
  const shown = isPatch
    ? { filepath: files.length === 1 ? files[0].file : undefined, diff: files.map(({ patch }) => patch).join("") }
    : { ...input, ...(files && { files }) };
  const fields = { ...metadata, ...shown, ...(message && { reason: message }) };
  return { id, permission: action, patterns: resources, always: save, metadata: fields };
}
