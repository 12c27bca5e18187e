// First, since it stands in for modules that the others load.
import { startClaude } from "./claude/replay";
import { startReplay } from "../../support/replay";

test("a pid file that makes its adapter throw costs that session's witness, until it can be read again", async () => {
  const run = await startClaude();
  const file = (pid, status, at) => ({ pid, sessionId: `${pid}`, status, statusUpdatedAt: at });
  for (const pid of [1, 2]) await run.pidFile(1000, pid, file(pid, "waiting", 1000));
  await run.pidFile(2000, 1, { ...file(1, "busy", 2000), name: 7 });
  expect(run.ledger.rows()).toMatchObject([
    { id: "claude:2", state: "waiting" },
    { id: "claude:1", state: "stale" },
  ]);
  expect(run.problems.list()).toMatchObject([{ message: expect.stringContaining("claude's pid file 1.json") }]);

  await run.pidFile(3000, 1, file(1, "busy", 3000));
  expect([run.ledger.row("claude:1").state, run.problems.list()]).toEqual(["running", []]);
});

test("an observer that cannot start is a problem, lets go of what it began, and is tried again by each hook", async () => {
  const signals = [];
  const observe = async ({ signal }) =>
    signals.push(signal) < 3 ? null.start() : { hook: () => ({ print: "heard" }) };
  const run = await startReplay({ name: "broken", observe });
  expect(run.problems.list()).toMatchObject([{ code: "witness-failed" }]);
  expect(await run.hook(1, "Stop", {})).toEqual({});
  expect(await run.hook(2, "Stop", {})).toEqual({ print: "heard" });
  expect([signals.map(({ aborted }) => aborted), run.problems.list()]).toEqual([[true, true, false], []]);
});
