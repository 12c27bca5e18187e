import { MAX_ENDED } from "../../../companion/sessions/ended";
import { tally } from "../../../shared/sessions";
import { BASH } from "../../support/calls";
import { startClaude } from "../agents/claude/replay";

const MINUTE = 60_000;

/** Claude Code's sessions on a manual clock, each named by its pid. A second passes after each step. */
async function desk() {
  const run = await startClaude();
  let t = 1_000_000;
  const step = async (happening, ms = 1000) => void (await happening, await run.runTo((t += ms)));
  return {
    ...run,
    count: () => tally(run.ledger.rows()).waiting,
    wait: (ms) => step(undefined, ms),
    send: (pid, event, payload = {}) =>
      step(run.hook(t, event, { session_id: `${pid}`, ...payload }, { CLAUDE_PID: `${pid}` })),
    status: (pid, status, ms = undefined) =>
      step(run.pidFile(t, pid, { pid, sessionId: `${pid}`, status, statusUpdatedAt: t }), ms),
    tell: (pid, claim) => step(run.feed.reportNow(`claude:${pid}`, claim)),
    snooze: (pid, seconds) => step(run.ask("snooze", { session: `claude:${pid}`, seconds })),
  };
}

describe("a snooze", () => {
  test("takes a wait out of the count and withdraws its banner, and then alerts again", async () => {
    const run = await desk();
    await run.send(1, "PermissionRequest", BASH);
    await run.snooze(1, 120);
    await run.wait(MINUTE);
    expect([run.count(), run.bannersUp(), run.alerts.length, run.ledger.rows()[0].state]).toEqual([0, 0, 1, "waiting"]);
    await run.wait(MINUTE);
    expect([run.count(), run.bannersUp(), run.alerts.length]).toEqual([1, 1, 2]);
  });

  test.each([
    ["a second request", (run) => run.send(1, "PermissionRequest", { ...BASH, tool_input: { command: "ls" } })],
    ["a later wait", (run) => run.status(1, "busy").then(() => run.status(1, "waiting"))],
    ["a snooze of no time", (run) => run.snooze(1, 0)],
  ])("is ended by %s", async (_, happen) => {
    const run = await desk();
    await run.send(1, "PermissionRequest", BASH);
    await run.snooze(1, 3600);
    await happen(run);
    expect([run.count(), run.bannersUp()]).toEqual([1, 1]);
  });

  test("is refused for a session that does not wait", async () => {
    const run = await desk();
    await run.status(1, "busy");
    await expect(run.snooze(1, 60)).rejects.toThrow("not waiting");
  });
});

test("a turn that ends in a question comes first among the unseen, and is not counted", async () => {
  const run = await desk();
  await run.send(1, "Stop", { last_assistant_message: "Shall I go on?" });
  await run.send(2, "Stop", { last_assistant_message: "Done." });
  expect([run.ledger.rows().map(({ id }) => id), run.count()]).toEqual([["claude:1", "claude:2"], 0]);
});

test("a slash command leaves a row's age alone, and a turn does not", async () => {
  const run = await desk();
  const since = () => run.ledger.rows()[0].since;
  await run.status(1, "idle");
  const before = since();
  await run.status(1, "busy", 200);
  await run.status(1, "idle");
  expect(since()).toBe(before);
  await run.status(1, "busy", 5000);
  await run.status(1, "idle");
  expect(since()).toBeGreaterThan(before);
});

test("replies that there is no room for are not kept, and their rows still show how they begin", async () => {
  const run = await desk();
  for (let pid = 1; pid <= 25; pid++)
    await run.send(pid, "Stop", { last_assistant_message: "Long. ".repeat(pid > 1 ? 70_000 : 90_000) });
  const kept = run.ledger.all().map(({ turn }) => turn.end.reply?.length ?? 0);
  expect([kept[0], kept.filter(Boolean).length]).toEqual([0, 19]);
  expect(run.ledger.rows().every(({ reply }) => reply.startsWith("Long."))).toBe(true);
});

describe("what ended", () => {
  const DEATH = { type: "ended", isAbrupt: true };

  test("only a death in a turn or a wait is announced, once, and not for a muted session", async () => {
    const run = await desk();
    for (const [pid, status] of ["busy", "waiting", "idle", "busy", "busy"].entries())
      await run.status(pid + 1, status);
    await run.send(3, "Stop");
    await run.ask("mute", { session: "claude:5", muted: true });
    await run.send(4, "SessionEnd");
    for (const pid of [1, 2, 3, 4, 5, 1]) await run.tell(pid, DEATH);
    expect(run.feed.all.ended().map(({ id, how, unseen }) => `${id} ${how}${unseen ? " unseen" : ""}`)).toEqual([
      ...["claude:5 died", "claude:3 exited unseen", "claude:2 died unseen", "claude:1 died unseen", "claude:4 exited"],
    ]);
    expect(run.alerts.filter(({ row }) => !row).map(({ session }) => session)).toEqual(["claude:1", "claude:2"]);
  });

  test("leaves out a session that was never prompted, which cannot be resumed", async () => {
    const run = await desk();
    for (const [pid, source] of [
      [1, "startup"],
      [2, "resume"],
    ]) {
      await run.send(pid, "SessionStart", { source });
      await run.send(pid, "SessionEnd");
    }
    expect(run.feed.all.ended()).toMatchObject([{ id: "claude:2" }]);
  });

  test("is bounded, leaves when it is resumed, and is kept for a day", async () => {
    const run = await desk();
    for (let pid = 1; pid <= MAX_ENDED + 2; pid++)
      for (const event of ["SessionStart", "SessionEnd"]) await run.send(pid, event);
    await run.send(5, "SessionStart");
    await run.wait(23 * 60 * MINUTE);
    expect(run.feed.all.ended()).toHaveLength(MAX_ENDED - 1);
    await run.wait(60 * MINUTE);
    expect(run.feed.all.ended()).toEqual([]);
  });
});
