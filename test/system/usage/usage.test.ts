import { end, eventually, sandbox } from "../../support/sandbox";

const HOUR = 3_600_000;

test("a session's figures reach its row, and its account's limits outlast a restart", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const agent = box.agent("a");
  const rateLimits = [
    { kind: "five_hour", percentUsed: 75, resetsAt: new Date(Date.now() + 2.5 * HOUR) },
    { kind: "seven_day", percentUsed: 99, resetsAt: new Date(1000) },
    { kind: "spend_limit", percentUsed: 120 },
  ];
  await agent.hook("UserPromptSubmit", { permission_mode: "plan" });
  await agent.hook("PreToolUse", { agent_id: "scout", model: "haiku", permission_mode: "dontAsk" });
  await agent.hook("Measure", { model: "opus", usage: { context: { percent: 12 }, cost: { usd: 0.25 }, rateLimits } });
  await box.expectRows([{ contextPercent: 12 }]);
  expect(await box.ask("show", { session: agent.id })).toMatchObject({ model: "opus", mode: "plan", costUsd: 0.25 });

  await end(companion);
  await box.serve();
  await eventually(async () =>
    expect((await box.beckon("usage")).stdout).toMatch(/^.+: 75% of the five-hour limit, resets in 2h 29m\n$/),
  );
});

test("a title that is a folder's name cannot write to the terminal", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a", { cwd: "/shop\x1b[2J" });
  await agent.hook("UserPromptSubmit");
  await agent.hook("Measure", { usage: { context: { percent: 12 } } });
  await eventually(async () => expect((await box.beckon("usage")).stdout).toContain("shop [2J: 12% of its context"));
});
