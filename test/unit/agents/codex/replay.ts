import { mkdirSync, writeFileSync } from "node:fs";
import os from "node:os";
import { dirname, join } from "node:path";
import { codex } from "../../../../companion/agents/codex";
import { followDaemon } from "../../../../companion/agents/codex/daemon";
import { createProcessList } from "../../../../companion/agents/codex/process-list";
import { classify } from "../../../../companion/agents/codex/programs";
import { birthOf } from "../../../../companion/agents/codex/rollout";
import { connectToDaemon } from "../../../../companion/agents/codex/rpc";
import { callerOf } from "../../../../companion/agents/kit/caller";
import { tailFile } from "../../../../companion/system/tail";
import { createScreenReader } from "../../../../companion/terminals/screens";
import { startReplay } from "../../../support/replay";
import { callers, EPOCH, play, screenOf } from "../../../support/traces";

// The recording takes the place of the daemon, the processes, the panes and the files.
jest.mock("../../../../companion/agents/codex/daemon");
jest.mock("../../../../companion/agents/codex/process-list");
jest.mock("../../../../companion/agents/codex/rpc");
jest.mock("../../../../companion/agents/kit/caller");
jest.mock("../../../../companion/system/tail");
jest.mock("../../../../companion/terminals/screens");
jest.mock("../../../../companion/system/folders", () => ({ realFolder: async (folder) => folder }));

const NAME = "Mock title";
const home = () => `${os.homedir()}/.codex`;

function rolloutOf(thread) {
  const day = new Date(birthOf(thread)).toISOString().slice(0, 10).split("-");
  return join(home(), "sessions", ...day, `rollout-${thread}.jsonl`);
}

/** Files of lines. As with a real one, a reader gets what is there when it first reads, and then each new line. */
function standInFiles() {
  const [files, readers] = [new Map(), new Set()];
  tailFile.mockImplementation((file, onLines) => {
    let offset;
    function read() {
      if (!files.has(file)) return;
      const [news, isBacklog] = [files.get(file).slice(offset), offset === undefined];
      offset = files.get(file).length;
      if (news.length) onLines(news, isBacklog);
    }
    readers.add(read);
    return { read, close: () => readers.delete(read) };
  });
  return function append(file, value) {
    // The observer finds a rollout by listing its folder.
    mkdirSync(dirname(file), { recursive: true });
    writeFileSync(file, "");
    files.set(file, [...(files.get(file) ?? []), JSON.stringify(value)]);
    [...readers].forEach((read) => read());
  };
}

export async function replay(lines) {
  const epoch = lines[0].epoch ?? EPOCH;
  const [panes, records, nextCaller, append] = [new Map(), new Map(), callers(), standInFiles()];
  const readings = [];
  let daemon;
  followDaemon.mockImplementation((_, listener) => ((daemon ??= listener), { readUnknown() {}, recheck() {} }));
  createProcessList.mockReturnValue({
    examine: async (caller) => classify(caller),
    list: async () => [...panes.values()].map(({ program }) => program),
  });
  createScreenReader.mockImplementation((cue) => async () => {
    const titled = [...panes.values()].filter(({ title }) => title !== undefined);
    return new Map(titled.map((pane) => [pane.program.pid, screenOf(cue, pane, () => readings.push(pane.text))]));
  });
  // A client that resumes a thread is sent its open request, which was recorded a moment after the status.
  connectToDaemon.mockImplementation(async (_, __, onRequest) => ({
    async call(method) {
      const open = lines.findLast(({ kind, t }) => kind === "request" && epoch + t <= run.clock.now() + 100);
      if (method === "thread/resume" && open) onRequest(0, open.method, open.params);
      return open && {};
    },
    close() {},
  }));
  const run = await startReplay(codex, { startAt: epoch });

  /** The recordings hold no `thread/read`. Its fields are those of the rollout, which the title's thread lacks. */
  function recordOf(id) {
    const meta = lines.find(({ thread, payload }) => thread === id && payload.type === "session_meta")?.payload;
    const { session_id: sessionId, source, originator, thread_source: threadSource = "thread_title", cwd } = meta ?? {};
    const parentThreadId = sessionId && sessionId !== id ? sessionId : undefined;
    return { id, sessionId, parentThreadId, source, originator, threadSource, cwd, path: rolloutOf(id) };
  }

  /** Nor do they hold a thread's port. It is that of the TUI that was started or typed in last: here, its pid. */
  function portInUse(until) {
    const last = lines.findLast(({ kind, t }) => /^(launch|key)$/.test(kind) && t <= until);
    return panes.get(last?.pane)?.program.pid;
  }

  function send(line, t, event, payload) {
    const caller = nextCaller(line);
    callerOf.mockImplementation(async (parent) => parent && caller);
    return run.at(t, () => run.agents.hear("codex", { event, payload, env: {}, at: t, parent: 2 }));
  }

  const handlers = {
    launch({ pane, pid, args }) {
      const started = { pid, start: "0", command: "", tty: pane, args: args.split(" ") };
      panes.set(pane, { program: { ...classify(started), ports: [pid] } });
    },
    title: ({ pane, title }) => Object.assign(panes.get(pane) ?? {}, { title }),
    screen: ({ pane, text }) => Object.assign(panes.get(pane) ?? {}, { text }),
    truth({ pane, state }, t) {
      const pid = state === "exited" && panes.get(pane)?.program.pid;
      return pid && panes.delete(pane) && run.exit(t, pid);
    },
    async hook(line, t) {
      const { hook_event_name: event, session_id: thread } = line.payload;
      await send(line, t, event, { ...line.payload, transcript_path: rolloutOf(thread) });
      // Those with two TUIs on one daemon were made without listening to it, and only it can tell the two apart.
      const onDaemon = [...panes.values()].filter(({ program }) => !program.standalone);
      if (event === "SessionStart" && onDaemon.length > 1)
        daemon.onThread({ ...recordOf(thread), threadSource: "user", port: portInUse(line.t) }, false);
    },
    async notify(line, t) {
      await send(line, t, "notify", line.payload);
      // Nor do they hold the session index, which gets the name of the latest conversation when its title is made.
      const isTitle = line.payload.client && !lines.some(({ thread }) => thread === line.payload["thread-id"]);
      const latest = lines.findLast((each) => each.payload?.type === "session_meta" && each.t <= line.t);
      if (isTitle) append(`${home()}/session_index.jsonl`, { id: latest?.thread, thread_name: NAME });
    },
    rollout({ thread, payload }, t) {
      const type = payload.type === "session_meta" ? payload.type : "event_msg";
      append(rolloutOf(thread), { timestamp: new Date(t), type, payload });
    },
    rpc({ threadId: id, status, threadName, t }) {
      const news = status ? { status: { activeFlags: [], ...status } } : { name: threadName };
      const known = records.get(id);
      const isOpened = !known || known.status?.type === "notLoaded";
      records.set(id, { ...(known ?? recordOf(id)), ...news, ...(isOpened && { port: portInUse(t) }) });
      daemon.onThread(records.get(id), isOpened);
    },
  };

  return play({ ...run, readings }, lines, (line, t) => run.at(t, () => handlers[line.kind]?.(line, t)), epoch);
}
