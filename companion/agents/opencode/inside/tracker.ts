// What a server's sessions are doing, in either version. A subagent has a session, and is part of its root's conversation.
import type { Asked, Decision, Ending, Event, Figures, Report } from "../reports";
import { abridgeCall } from "./tools";

/** When a background subagent ends, its parent starts again within a few ms, to read the result. */
export const HAND_OVER_MS = 500;

export interface Facts {
  parentID?: string;
  title?: string;
  directory?: string;
}

export interface Session extends Facts {
  id: string;
  isWorking?: boolean;
  /** The tool calls that are under way, by id. */
  calls: Map<string, { name?: string; input: unknown }>;
  /** How its work ends if it stops now, unless that is by finishing with `lastReply`. */
  ending?: Ending;
  lastReply?: string;
  retry?: Report["retry"];
  figures?: Figures;
}

export interface TrackerOptions {
  send(report: Omit<Report, "listener"> & { event: Event }): Promise<void>;
  after(ms: number, run: () => void): void;
}

export function createTracker({ send, after }: TrackerOptions) {
  /** By id, in the order in which they last began to work. */
  const sessions = new Map<string, Session>();
  /** Whether it is at work, for the root of each conversation that has been reported. */
  const busy = new Map<Session, boolean>();
  const requests = new Map<string, { session: Session; request: Asked }>();
  let lastApproved: string | undefined;
  let serial = 0;

  function rootOf(session: Session): Session {
    const parent = sessions.get(session.parentID ?? "");
    return parent ? rootOf(parent) : session;
  }
  const familyOf = (root: Session) => [...sessions.values()].filter((each) => rootOf(each) === root);
  const openIn = (root: Session) => [...requests.values()].filter(({ session }) => rootOf(session) === root);

  /** The cost is that of the subagents too. It is 0 for a model with no known price. */
  function figuresOf(root: Session): Figures {
    const costUsd = familyOf(root).reduce((sum, { figures }) => sum + (figures?.costUsd ?? 0), 0);
    return { ...root.figures, costUsd: costUsd || undefined };
  }

  function report(session: Session, event: Event): Promise<void> {
    const root = rootOf(session);
    const isBusy = busy.get(root) ?? false;
    busy.set(root, isBusy);
    serial += 1;
    // The short fields go first, since only the start of a long report may arrive.
    return send({
      conversation: root.id,
      serial,
      isBusy,
      requests: openIn(root).map(({ request }) => ({
        id: request.id,
        kind: request.permission ? "permission" : "question",
      })),
      retry: familyOf(root).find(({ retry }) => retry)?.retry,
      figures: figuresOf(root),
      cwd: root.directory,
      title: root.title,
      event,
    });
  }

  function reportCall(session: Session, call: string) {
    const { name, input } = session.calls.get(call) ?? {};
    const owner = session.parentID && session.id;
    void report(session, { type: "tool-started", call, owner, tool: abridgeCall(name, input) });
  }

  function reportEnd(root: Session) {
    void report(root, { type: "turn-ended", ending: root.ending ?? { reason: "finished", reply: root.lastReply } });
  }

  function work(session: Session) {
    session.ending = undefined;
    if (session.isWorking) return;
    session.isWorking = true;
    sessions.delete(session.id);
    sessions.set(session.id, session);
    const root = rootOf(session);
    if (busy.get(root)) return;
    busy.set(root, true);
    root.lastReply = undefined;
    void report(root, { type: "turn-started" });
  }

  function stop(session: Session) {
    session.isWorking = false;
    session.retry = undefined;
    for (const call of session.calls.keys()) endCall(session, call, false);
    for (const [id, open] of requests) if (open.session === session && !open.request.outlivesTurn) close(id);
    const root = rootOf(session);
    if (root === session) rest(root);
    else after(HAND_OVER_MS, () => rest(root));
  }

  /** A conversation is at work for as long as any of its subagents is. */
  function rest(root: Session) {
    if (!sessions.has(root.id) || busy.get(root) === false || familyOf(root).some(({ isWorking }) => isWorking)) return;
    busy.set(root, false);
    reportEnd(root);
  }

  function endCall(session: Session, call: string, ok: boolean) {
    if (session.calls.delete(call)) void report(session, { type: "tool-ended", call, ok });
  }

  function close(id: string, decision?: Decision) {
    const open = requests.get(id);
    if (!open) return;
    requests.delete(id);
    if (decision === "once" || decision === "always") lastApproved = id;
    void report(open.session, { type: "request-closed" });
  }

  return {
    work,
    stop,
    endCall,
    close,
    familyOf,
    openIn,
    sessions: sessions as ReadonlyMap<string, Session>,
    requests: requests as ReadonlyMap<string, { session: Session; request: Asked }>,
    wasApproved: (request: string) => request === lastApproved,

    /** With no `retry`, the model has answered. A new attempt proves nothing: it may fail too. */
    noteRetry(session: Session, retry?: Report["retry"]) {
      if (!retry && !session.retry) return;
      if (retry) work(session);
      session.retry = retry;
      void report(session, { type: "described" });
    },

    noteFigures(session: Session, news: Figures) {
      const root = rootOf(session);
      const before = JSON.stringify(figuresOf(root));
      session.figures = { ...session.figures, ...news };
      if (busy.has(root) && JSON.stringify(figuresOf(root)) !== before) void report(root, { type: "described" });
    },

    /** Adds a session, or updates what is known of it. */
    describe(id: string, facts: Facts): Session {
      const session: Session = sessions.get(id) ?? { id, calls: new Map() };
      const { title, directory } = session;
      sessions.set(id, Object.assign(session, facts));
      const hasChanged = session.title !== title || session.directory !== directory;
      if (hasChanged && busy.has(session)) void report(session, { type: "described" });
      return session;
    },

    remove(session: Session) {
      if (session.parentID) stop(session);
      else void report(session, { type: "deleted" });
      for (const { request } of openIn(session)) requests.delete(request.id);
      sessions.delete(session.id);
      busy.delete(session);
    },

    open(session: Session, request: Asked) {
      if (!request.outlivesTurn) work(session);
      requests.set(request.id, { session, request });
      void report(session, { type: "request-opened", request });
    },

    startCall(session: Session, call: string, name: string | undefined, input: unknown) {
      if (session.calls.has(call) || !session.isWorking) return;
      session.calls.set(call, { name, input });
      reportCall(session, call);
    },

    /** Says again all that still holds, for a companion that has just started. */
    repeat() {
      for (const { session, request } of requests.values()) void report(session, { type: "request-opened", request });
      for (const session of sessions.values()) for (const call of session.calls.keys()) reportCall(session, call);
      for (const [root, isBusy] of busy) {
        if (isBusy) void report(root, { type: "described" });
        else reportEnd(root);
      }
    },

    /** Without this, an exit in the middle of a turn would look like a crash. */
    async announceExit() {
      const unfinished = [...busy.keys()].filter((root) => busy.get(root));
      await Promise.all(unfinished.map((root) => report(root, { type: "leaving" })));
    },
  };
}

export type Tracker = ReturnType<typeof createTracker>;
