import { join } from "node:path";
import { copilot } from "../../../../companion/agents/copilot";
import { defaultFolder, logOf } from "../../../../companion/agents/copilot/files";
import { startReplay } from "../../../support/replay";
import { callerPids, play } from "../../../support/traces";

/** A recording with no screens stands for a session outside tmux. */
export async function replay(lines) {
  const folder = defaultFolder();
  const [{ epoch }] = lines;
  const run = await startReplay(copilot, { startAt: epoch });
  const { files, panes } = run.world;
  const pidOf = callerPids(run.world);
  const { pid } = lines.find(({ caller }) => caller).caller;
  let locks = [];

  const effects = {
    screen: ({ text }) => panes.set(pid, { text }),
    status: ({ sessions }) => files.write(join(folder, "open-sessions-state.json"), sessions),
    log: ({ session, entry }) => files.appendLine(logOf(folder, session), entry),
    rewind({ session }) {
      const text = files.read(logOf(folder, session));
      files.write(logOf(folder, session), text.slice(0, text.lastIndexOf('{"type":"user.message"')));
    },
    locks(line) {
      for (const lock of locks) files.write(lock);
      locks = line.files.map((file) => join(folder, "session-state", file));
      for (const lock of locks) files.write(lock, "");
    },
  };

  function onLine(line, t) {
    if (line.kind === "exit") return run.exit(t, line.pid);
    if (line.kind === "hook") return run.hook(t, line.event, line.payload, {}, pidOf(line));
    return run.at(t, () => effects[line.kind]?.(line));
  }
  return play(run, lines, onLine, epoch);
}
