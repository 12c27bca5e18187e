import { appendFileSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { copilot } from "../../../../companion/agents/copilot";
import { logOf } from "../../../../companion/agents/copilot/files";
import { callerOf } from "../../../../companion/agents/kit/caller";
import { createScreenReader } from "../../../../companion/terminals/screens";
import { startReplay } from "../../../support/replay";
import { onCleanup, write } from "../../../support/sandbox";
import { callers, play, screenOf } from "../../../support/traces";

/** Plays a recording through the observer, with Copilot CLI's files in a real folder. Mock the caller and the screens. */
export async function replay(lines) {
  const folder = mkdtempSync(join(tmpdir(), "beckon-"));
  onCleanup(() => rmSync(folder, { recursive: true }));
  const nextCaller = callers();
  const [{ epoch }] = lines;
  /** Undefined for a recording with no screens, which stands for a session outside tmux. */
  let pane;
  const listings = [];
  createScreenReader.mockImplementation((cue) => async ([terminal]) => {
    listings.push(run.clock.now() - epoch);
    return new Map(terminal && pane ? [[terminal.process.pid, screenOf(cue, pane)]] : []);
  });
  const run = await startReplay(copilot, { startAt: epoch });
  let locks = [];

  const effects = {
    screen: ({ text }) => (pane = { text }),
    status: ({ sessions }) => write(join(folder, "open-sessions-state.json"), sessions),
    log({ session, entry }) {
      mkdirSync(dirname(logOf(folder, session)), { recursive: true });
      appendFileSync(logOf(folder, session), `${JSON.stringify(entry)}\n`);
    },
    rewind({ session }) {
      const text = readFileSync(logOf(folder, session), "utf8");
      writeFileSync(logOf(folder, session), text.slice(0, text.lastIndexOf('{"type":"user.message"')));
    },
    locks({ files }) {
      for (const lock of locks) rmSync(lock);
      locks = files.map((file) => join(folder, "session-state", file));
      for (const lock of locks) write(lock, "");
    },
  };

  return play(
    { ...run, listings },
    lines,
    (line, t) => {
      if (line.kind === "exit") return run.exit(t, line.pid);
      if (line.kind !== "hook") return run.at(t, () => effects[line.kind]?.(line));
      callerOf.mockResolvedValue(nextCaller(line));
      return run.hook(t, line.event, line.payload, { COPILOT_HOME: folder });
    },
    epoch,
  );
}
