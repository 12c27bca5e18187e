import { codex } from "../../../../companion/agents/codex";
import { startReplay } from "../../../support/replay";
import { EPOCH, play } from "../../../support/traces";
import { home, rolloutOf, runCodex, serveDaemon } from "./daemon";

const NAME = "Mock title";

export async function replay(lines) {
  const epoch = lines[0].epoch ?? EPOCH;
  const run = await startReplay(codex, { startAt: epoch });
  const { world, clock } = run;
  /** The launch of the TUI in each pane. */
  const tuis = new Map();
  let callerPid;

  // A client that resumes a thread is sent its open request, which was recorded a moment after the status.
  const daemon = serveDaemon(world, () =>
    lines.filter(({ kind, t }) => kind === "request" && epoch + t <= clock.now() + 100).slice(-1),
  );

  /** The recordings hold no `thread/read`. Its fields are those of the rollout, which the title's thread lacks. */
  function recordOf(id) {
    const meta = lines.find(({ thread, payload }) => thread === id && payload.type === "session_meta")?.payload;
    const { session_id: sessionId, source, originator, thread_source: threadSource = "thread_title", cwd } = meta ?? {};
    const parentThreadId = sessionId && sessionId !== id ? sessionId : undefined;
    return { id, sessionId, parentThreadId, source, originator, threadSource, cwd, path: rolloutOf(id) };
  }

  /** Nor do they hold a thread's port. It is that of the TUI that was started or typed in last. */
  function portInUse(until) {
    const last = lines.findLast(({ kind, t }) => /^(launch|key)$/.test(kind) && t <= until);
    return tuis.get(last?.pane)?.pid;
  }

  /** A recording names the process that ran a hook only when it changes, and the daemon nowhere else. */
  function send({ caller }, t, event, payload) {
    if (caller && !caller.tty) runCodex(world, caller.pid, caller);
    callerPid = caller?.pid ?? callerPid;
    return run.hook(t, event, payload, {}, callerPid);
  }

  function draw(pane, change) {
    const pid = tuis.get(pane)?.pid;
    if (pid) world.panes.set(pid, { ...world.panes.get(pid), ...change });
  }

  const handlers = {
    launch(line) {
      tuis.set(line.pane, line);
      runCodex(world, line.pid, line);
    },
    title: ({ pane, title }) => draw(pane, { title }),
    screen: ({ pane, text }) => world.panes.has(tuis.get(pane)?.pid) && draw(pane, { text }),
    truth({ pane, state }) {
      if (state !== "exited") return;
      world.processes.kill(tuis.get(pane)?.pid);
      tuis.delete(pane);
    },
    async hook(line, t) {
      const { hook_event_name: event, session_id: thread } = line.payload;
      await send(line, t, event, { ...line.payload, transcript_path: rolloutOf(thread) });
      // Those with two TUIs on one daemon were made without listening to it, and only it can tell the two apart.
      const onDaemon = [...tuis.values()].filter(({ args }) => !args.includes("--no-daemon"));
      if (event === "SessionStart" && onDaemon.length > 1)
        daemon.open({ ...recordOf(thread), threadSource: "user", port: portInUse(line.t) });
    },
    async notify(line, t) {
      await send(line, t, "notify", line.payload);
      // Nor do they hold the session index, which gets the name of the latest conversation when its title is made.
      const isTitle = line.payload.client && !lines.some(({ thread }) => thread === line.payload["thread-id"]);
      const latest = lines.findLast((each) => each.payload?.type === "session_meta" && each.t <= line.t);
      if (isTitle) world.files.appendLine(`${home()}/session_index.jsonl`, { id: latest?.thread, thread_name: NAME });
    },
    rollout({ thread, payload }, t) {
      const type = payload.type === "session_meta" ? payload.type : "event_msg";
      world.files.appendLine(rolloutOf(thread), { timestamp: new Date(t), type, payload });
    },
    rpc({ threadId: id, status, threadName, t }) {
      if (!status) return daemon.rename(id, threadName);
      if (!daemon.threads.has(id)) daemon.threads.set(id, { ...recordOf(id), port: portInUse(t) });
      daemon.setStatus(id, status);
    },
  };

  return play(run, lines, (line, t) => run.at(t, () => handlers[line.kind]?.(line, t)), epoch);
}
