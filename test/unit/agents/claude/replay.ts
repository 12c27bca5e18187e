import { join } from "node:path";
import { claude } from "../../../../companion/agents/claude";
import { defaultFolder } from "../../../../companion/agents/claude/install";
import { startReplay } from "../../../support/replay";
import { EPOCH, play } from "../../../support/traces";

export const pidFileOf = (pid) => join(defaultFolder(), "sessions", `${pid}.json`);

/** Each pid that a hook or a pid file names is that of a live process, until it exits. */
export async function startClaude(config = undefined, stored = undefined) {
  const run = await startReplay(claude, { config, stored });
  const { files, processes } = run.world;
  const known = new Set();

  function meet(pid, more = undefined) {
    if (!known.has(pid) || (more && processes.exists(pid))) processes.run(pid, { startTicks: "1", ...more });
    known.add(pid);
  }

  return {
    ...run,
    meet,
    hook(t, event, payload, env = {}) {
      if (env.CLAUDE_PID) meet(Number(env.CLAUDE_PID));
      return run.hook(t, event, payload, env);
    },
    pidFile(t, pid, content) {
      meet(pid);
      return run.at(t, () => files.write(pidFileOf(pid), content ? { ...content, procStart: "1" } : undefined));
    },
  };
}

/** A recording's times count from its start. */
const dated = (fields, names) => ({
  ...fields,
  ...Object.fromEntries(names.map((name) => [name, fields[name] && EPOCH + fields[name]])),
});

/** A hook's line may say that it happened `queuedMs` before it arrived. */
export async function replay(lines, config = undefined) {
  const run = await startClaude(config);
  const envs = new Map();
  return play(run, lines, (line, t) => {
    if (line.kind === "hook") {
      const { payload, args, env = envs.get(payload.session_id), queuedMs = 0 } = line;
      envs.set(payload.session_id, env);
      run.meet(Number(env.CLAUDE_PID), args && { args });
      const session_crons = payload.session_crons?.map((each) => dated(each, ["next_fire_at"]));
      const hook = { event: payload.hook_event_name, payload: { ...payload, session_crons }, env, at: t - queuedMs };
      return run.at(t, () => run.agents.hear(claude.name, hook));
    }
    if (line.kind === "pidfile")
      return run.pidFile(t, line.pid, line.content && dated(line.content, ["statusUpdatedAt", "promptedAt"]));
    return line.kind === "exit" && run.exit(t, line.pid);
  });
}
