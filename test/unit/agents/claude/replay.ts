import { claude } from "../../../../companion/agents/claude";
import { startReplay } from "../../../support/replay";
import { EPOCH, play } from "../../../support/traces";

// The recordings hold the pid files' contents, in place of the folder.
let mockTake;
jest.mock("../../../../companion/agents/claude/watcher", () => ({
  watchPidFiles: (_, take) => ((mockTake = take), { expectChange() {} }),
}));
// They also hold a teammate's arguments, in place of its process.
export const mockArgs = new Map();
jest.mock("../../../../companion/agents/kit/caller", () => ({
  callerOf: async (pid) => ({ args: mockArgs.get(pid) }),
}));
jest.mock("../../../../companion/agents/install/detect", () => ({ detectFolders: () => [] }));

export async function startClaude(config = undefined, stored = undefined) {
  const run = await startReplay(claude, { config, stored });
  const take = mockTake;
  return { ...run, pidFile: (t, pid, content) => run.at(t, () => take(pid, content ?? undefined)) };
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
  mockArgs.clear();
  return play(run, lines, (line, t) => {
    if (line.kind === "hook") {
      const { payload, args, env = envs.get(payload.session_id), queuedMs = 0 } = line;
      envs.set(payload.session_id, env);
      if (args) mockArgs.set(Number(env.CLAUDE_PID), args.split(" "));
      const session_crons = payload.session_crons?.map((each) => dated(each, ["next_fire_at"]));
      const hook = { event: payload.hook_event_name, payload: { ...payload, session_crons }, env, at: t - queuedMs };
      return run.at(t, () => run.agents.hear(claude.name, hook));
    }
    if (line.kind === "pidfile")
      return run.pidFile(t, line.pid, line.content && dated(line.content, ["statusUpdatedAt", "promptedAt"]));
    return line.kind === "exit" && run.exit(t, line.pid);
  });
}
