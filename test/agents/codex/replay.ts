import { createAdapter } from "../../../companion/agents/codex/adapter";
import { isEvent, isOfConversation, notification, payload } from "../../../companion/agents/codex/payload";
import { classify } from "../../../companion/agents/codex/programs";
import { parseRollout } from "../../../companion/agents/codex/rollout";
import { pipeline } from "../../support/pipeline";
import { callers, play } from "../../support/traces";

const HOME = "/home/user/.codex";
const LOOK_MS = 250;
const NAME = "Mock title";

/** Stands in for the observer's reading of files, of the daemon and of terminals. */
export function replay(lines) {
  const run = pipeline(createAdapter);
  const { adapter, feed } = run;
  const callerOf = callers();
  const panes = new Map();
  const records = new Map();
  const ticks = Array.from({ length: lines.at(-1).t / LOOK_MS + 8 }, (_, i) => ({ t: i * LOOK_MS, kind: "look" }));
  const originOf = (line, at) => ({ env: {}, at, home: HOME, program: callerOf(line) && classify(callerOf(line)) });

  /** The recordings hold no `thread/read`. Its fields are those of the rollout, which the title's thread lacks. */
  function recordOf(id) {
    const meta = lines.find(({ thread, payload }) => thread === id && payload.type === "session_meta")?.payload;
    const { session_id: sessionId, source, originator, thread_source: threadSource = "thread_title", cwd } = meta ?? {};
    return { id, sessionId, source, originator, threadSource, cwd };
  }

  const handlers = {
    launch({ pane, pid, args, cwd }, t) {
      panes.set(
        pane,
        classify({ pid, start: "0", startedAt: t, command: "", tty: pane, args: args.split(" ") }, { cwd }),
      );
    },
    title: ({ pane, title }) => Object.assign(panes.get(pane) ?? {}, { title }),
    truth({ pane, state }, t) {
      if (state !== "exited" || !panes.has(pane)) return;
      run.exit(t, panes.get(pane).pid);
      panes.delete(pane);
    },
    look: (_, t) => feed(t, () => adapter.look(structuredClone([...panes.values()]), t, t - LOOK_MS)),
    hook(line, t) {
      const [event, origin] = [line.payload.hook_event_name, originOf(line, t)];
      if (isEvent(event)) feed(t, () => adapter.hook(event, payload.parse(line.payload), origin));
    },
    notify(line, t) {
      const [said, origin] = [notification.parse(line.payload), originOf(line, t)];
      if (isOfConversation(said)) return feed(t, () => adapter.notify(said, origin));
      // Nor do they hold the session index, which gets the name of the latest conversation at this point.
      const latest = lines.findLast((each) => each.payload?.type === "session_meta" && each.t <= line.t);
      if (said.client) feed(t, () => adapter.named(latest?.thread, NAME, t));
    },
    rollout({ thread, payload }, t) {
      const type = payload.type === "session_meta" ? payload.type : "event_msg";
      const text = JSON.stringify({ timestamp: new Date(t), type, payload });
      for (const entry of parseRollout([text])) feed(t, () => adapter.entry(thread, entry, t));
    },
    rpc({ threadId: id, status, threadName }, t) {
      const news = status ? { status: { activeFlags: [], ...status } } : { name: threadName };
      records.set(id, { ...(records.get(id) ?? recordOf(id)), ...news });
      feed(t, () => adapter.record(HOME, records.get(id), false, t));
    },
  };

  const all = [...lines, ...ticks].sort((a, b) => a.t - b.t);
  return play(run, all, (line, t) => handlers[line.kind]?.(line, t), lines[0].epoch);
}
