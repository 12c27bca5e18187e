import { createAdapter } from "../../../companion/agents/claude/adapter";
import { pipeline } from "../../support/pipeline";
import { play } from "../../support/traces";

export function claudePipeline(config = undefined) {
  const run = pipeline(createAdapter, config);
  const { adapter, feed } = run;
  return {
    ...run,
    hook: (t, event, payload, env) => feed(t, () => adapter.hook({ event, payload, env, at: t })),
    pidFile: (t, pid, content) => feed(t, () => (content ? adapter.pidFile(content, t) : adapter.pidFileGone(pid, t))),
  };
}

export function replay(lines) {
  const run = claudePipeline();
  const envs = new Map();
  return play(run, lines, (line, t) => {
    if (line.kind === "hook") {
      const { payload, env = envs.get(payload.session_id) } = line;
      envs.set(payload.session_id, env);
      run.hook(t, payload.hook_event_name, payload, env);
    } else if (line.kind === "pidfile") {
      const { content } = line;
      const statusUpdatedAt = content?.statusUpdatedAt && t - line.t + content.statusUpdatedAt;
      run.pidFile(t, line.pid, content && { ...content, statusUpdatedAt });
    } else if (line.kind === "exit") run.exit(t, line.pid);
  });
}
