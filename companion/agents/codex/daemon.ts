import * as z from "zod";
import { backoff } from "../../../shared/backoff";
import { createAlarm, sleepOn } from "../../system/clock";
import { id, lenient, name, path, text } from "../kit/fields";
import type { Host } from "../observer";
import { connectToDaemon, controlFolder, type Rpc } from "./rpc";

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 30_000;
/** This long after a hook, the daemon has sent any status change that goes with the hook. */
const RECHECK_MS = 1500;
/** The pauses before each try at a thread's port, which is known a moment after the thread. */
const PORT_PAUSES_MS = [0, 100, 400, 1500];

export const status = z.object({
  type: z.enum(["active", "idle", "systemError", "notLoaded"]),
  activeFlags: z.array(z.string()).default([]),
});
export type Status = z.infer<typeof status>;

const record = z.object({
  id,
  /** Undefined if the status has a form that this release does not know. */
  status: lenient(status),
  sessionId: name,
  parentThreadId: name,
  forkedFromId: name,
  ephemeral: lenient(z.boolean()),
  source: z.unknown().optional(),
  originator: name,
  threadSource: name,
  name: text,
  preview: text,
  cwd: path,
  path,
});
export type ThreadRecord = z.infer<typeof record> & {
  /** Where the TUI that opened the thread last serves its own tools. */
  port?: number;
};

const tuiServer = z.object({ data: z.array(z.object({ httpOrigin: z.string() })) });

const change = z.object({ threadId: name, thread: lenient(record), status: lenient(status), threadName: text });
const NOT_LOADED: Status = { type: "notLoaded", activeFlags: [] };

/** Why a thread is reported: it has just been opened, was there on connecting, or has been reported before. */
export type Occasion = "opened" | "found" | "changed";

export interface Listener {
  onThread(record: ThreadRecord, occasion: Occasion): void;
  /** Some TUI has opened a thread that another was showing, and so has left its own. */
  onShared(threadId: string): void;
  onLost(): void;
}

/** Reports each change to the threads of a Codex home's daemon. It resumes none, since that keeps a thread loaded. */
export function followDaemon(host: Host<unknown>, home: string, listener: Listener) {
  const { clock, files, signal } = host;
  const connectAfter = createAlarm(clock, signal, connect);
  const records = new Map<string, ThreadRecord>();
  /** The threads whose `thread/read` is pending, each with the changes that were announced meanwhile. */
  const reading = new Map<string, Partial<ThreadRecord>>();
  let rpc: Rpc | undefined;
  let attempt: Promise<void> | undefined;
  let failures = 0;

  function report(latest: ThreadRecord, isNew: boolean) {
    const known = records.get(latest.id);
    const whole = { port: known?.port, ...latest };
    if (whole.status?.type === "notLoaded") records.delete(whole.id);
    else records.set(whole.id, whole);
    const ifNotNew = known ? "changed" : "found";
    listener.onThread(whole, isNew ? "opened" : ifNotNew);
    const isUsers = !whole.parentThreadId && (whole.threadSource ?? "user") === "user";
    const hasWoken = whole.status?.type === "active" && known?.status?.type !== "active";
    if (isUsers && records.has(whole.id) && (!known || (!whole.port && hasWoken))) void findPort(whole.id);
  }

  /** Each TUI gives the threads that it opens an MCP server of its own, on a loopback port. */
  async function findPort(threadId: string) {
    const params = { threadId, serverName: "codex_tui", detail: "toolsAndAuthOnly" };
    for (const pause of PORT_PAUSES_MS) {
      if (pause) await sleepOn(clock, pause);
      const origin = (await rpc?.call("mcpServerStatus/list", params, tuiServer))?.data[0]?.httpOrigin;
      const port = Number(/:(\d+)$/.exec(origin ?? "")?.[1]);
      const known = records.get(threadId);
      if (!known) return;
      if (port) return report({ ...known, port }, false);
    }
  }

  async function read(threadId: string, isNew: boolean) {
    if (reading.has(threadId)) return;
    reading.set(threadId, {});
    const isFirst = !records.has(threadId);
    const { thread } = (await rpc?.call("thread/read", { threadId }, z.object({ thread: record }))) ?? {};
    const since = reading.get(threadId);
    reading.delete(threadId);
    if (thread && rpc) report({ ...thread, ...since }, isNew);
    // The daemon subscribes every client to a new subagent, and a subscriber keeps a thread loaded.
    if (isFirst && thread?.parentThreadId) void rpc?.call("thread/unsubscribe", { threadId }, z.unknown());
  }

  function onNotification(method: string, params: unknown) {
    if (!/^thread\/(started|closed|status\/changed|name\/updated|goal\/cleared)$/.test(method)) return;
    const { thread, threadId, status, threadName } = change.safeParse(params).data ?? {};
    if (thread) return report(thread, true);
    if (!threadId) return;
    // This follows each opening of an idle thread. One that no TUI had open is first unloaded, and so has no port yet.
    if (method === "thread/goal/cleared") {
      if (records.get(threadId)?.port) listener.onShared(threadId);
      return;
    }
    const latest = method === "thread/closed" ? NOT_LOADED : status;
    const news = method === "thread/name/updated" ? { name: threadName } : { status: latest };
    const known = records.get(threadId);
    if (known) report({ ...known, ...news }, false);
    // A thread gains its preview with its first prompt, so read it again when it becomes active.
    const lacksPreview = known && !known.preview && !known.ephemeral && !known.parentThreadId;
    const isWorthReading = known ? lacksPreview && status?.type === "active" : status && status.type !== "notLoaded";
    if (isWorthReading) void read(threadId, !known);
    Object.assign(reading.get(threadId) ?? {}, news);
  }

  async function join() {
    rpc = await connectToDaemon(host, home, { onNotification });
    if (signal.aborted) return rpc?.close();
    if (!rpc) return tryAgain();
    void rpc.closed.then(() => {
      rpc = undefined;
      records.clear();
      if (signal.aborted) return;
      listener.onLost();
      tryAgain();
    });
    await readUnknown();
  }

  async function readUnknown() {
    const loaded = await rpc?.call("thread/loaded/list", {}, z.object({ data: z.array(id) }));
    if (loaded) failures = 0;
    await Promise.all(loaded?.data.filter((each) => !records.has(each)).map((each) => read(each, false)) ?? []);
  }

  function connect(): Promise<void> | undefined {
    connectAfter(Infinity);
    if (!rpc) attempt ??= join().finally(() => (attempt = undefined));
    return attempt;
  }

  function tryAgain() {
    const delay = backoff(++failures, FIRST_RETRY_MS, LAST_RETRY_MS);
    if (files.list(controlFolder(home)).length) connectAfter(delay);
  }

  function wake() {
    failures = 0;
    void connect();
  }

  files.watch(controlFolder(home), wake, signal);
  signal.addEventListener("abort", () => rpc?.close());
  return {
    ready: connect(),
    /** A side conversation is not announced until it is prompted. */
    readUnknown,
    /** Reads a thread again after a hook, in case a later daemon stops sending the expected notifications. */
    recheck(threadId: string) {
      if (records.has(threadId)) clock.after(RECHECK_MS, () => records.has(threadId) && read(threadId, false));
    },
  };
}
