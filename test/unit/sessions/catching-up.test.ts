import { claude } from "../../../companion/agents/claude";
import { FIRST, openDesk } from "../../support/desk";
import { actor } from "../agents/claude/actor";

const session = `claude:${FIRST}`;
const QUESTION = "Three real bugs. Which should I fix first?";

async function desk() {
  const opened = await openDesk(claude, actor);
  const terminal = await opened.launch(FIRST);
  const { own } = terminal;
  const hook = (event, payload) =>
    own.hook(
      event,
      { session_id: FIRST, prompt_id: `${own.pid}.${own.turn}`, ...payload },
      { CLAUDE_PID: `${own.pid}` },
    );

  async function turn(prompt, reply) {
    own.turn++;
    await hook("UserPromptSubmit", { prompt });
    await opened.pass(1000);
    await hook("Stop", { last_assistant_message: reply });
    await opened.pass();
  }
  return { ...opened, terminal, hook, turn };
}

test("a turn that the agent starts by itself hides neither an unread reply nor its question, even once it has ended", async () => {
  const { run, terminal, rows, turn } = await desk();
  await turn("Review it", QUESTION);
  for (let tick = 1; tick <= 12; tick++) await turn("<task-notification>", `Tick ${tick}.`);
  expect(rows()).toMatchObject([
    { question: "Which should I fix first?", reply: "Tick 12.", earlier: 10, unseen: true },
  ]);
  const { earlier } = await run.show({ session });
  expect([earlier[0], earlier.at(-1)]).toEqual([{ prompt: "Review it", reply: QUESTION }, { reply: "Tick 11." }]);

  await terminal.does("quit");
  expect(await run.ask("showEnded", { session })).toMatchObject({ reply: "Tick 12.", earlier });
});

test("an unread reply outlasts the interrupt of a turn that the agent began", async () => {
  const { run, terminal, rows, alerts, turn, hook } = await desk();
  await turn("Review it", QUESTION);
  terminal.own.turn++;
  await hook("UserPromptSubmit", { prompt: "<task-notification>" });
  await terminal.does("askToRun", "escape");
  expect(rows()).toMatchObject([{ reason: "interrupted", unseen: true, question: "Which should I fix first?" }]);
  await turn("<task-notification>", "Noted.");
  expect((await run.show({ session })).earlier).toEqual([{ prompt: "Review it", reply: QUESTION }]);
  expect(alerts()).not.toContain("interrupted");
});

test("marking as seen can be undone, and a typed prompt leaves the earlier replies behind", async () => {
  const { run, rows, alerts, turn } = await desk();
  await turn("Review it", QUESTION);
  await turn("<task-notification>", "Noted.");
  await run.ask("markSeen", { session });
  expect(rows()).toMatchObject([{ unseen: false, question: undefined }]);
  await run.ask("markUnseen", { session });
  expect([rows(), alerts()]).toMatchObject([[{ unseen: true, earlier: 1 }], ["finished"]]);
  await turn("The first", "Fixed.");
  expect((await run.show({ session })).earlier).toBeUndefined();
});

test("the selected session's alerts wait until the user leaves it, or stops using the list", async () => {
  const { run, terminal, alerts, pass } = await desk();
  run.alerter.select(session);
  await terminal.does("prompt", "askToRun", "run", "askToRun");
  expect(alerts()).toEqual([]);
  run.alerter.select(undefined);
  await pass();
  expect(alerts()).toEqual(["waiting"]);
  run.alerter.select(session);
  await terminal.does("run", "finish");
  expect(alerts()).toEqual(["waiting"]);
  await pass(20_000);
  expect(alerts()).toEqual(["waiting", "finished"]);
});

test("a silenced project's waits count, and raise no alert", async () => {
  const { run, terminal, states, alerts } = await desk();
  run.alerter.silence("project", true);
  await terminal.does("prompt", "finish", "prompt", "askToRun");
  expect([states(), alerts()]).toEqual([["waiting"], []]);
  run.alerter.silence("project", false);
  await terminal.does("run", "finish");
  expect(alerts()).toEqual(["finished"]);
});

test("a task's steps and todo list are its own, and only an unfinished list is carried on", async () => {
  const { run, terminal, rows, hook } = await desk();
  const write = (id, ...statuses) =>
    hook("PreToolUse", {
      tool_name: "TodoWrite",
      tool_use_id: id,
      tool_input: { todos: statuses.map((status) => ({ content: "Paint", status })) },
    });
  await terminal.does("prompt", "startEdit", "endEdit");
  await write("a", "completed", "in_progress", "cancelled");
  expect((await run.show({ session })).steps).toEqual([{ kind: "edit", summary: "Write: a.ts", ok: true }]);
  await terminal.does("finish", "prompt");
  expect([rows()[0].progress, (await run.show({ session })).steps]).toEqual([{ done: 1, total: 2 }, undefined]);
  await write("b", "completed", "completed");
  await terminal.does("finish", "prompt");
  expect(rows()[0].progress).toBeUndefined();
});

test("background work that ends minutes after an unread reply has an alert of its own", async () => {
  const { alerts, pass, turn } = await desk();
  await turn("Build it", "The build is running.");
  await pass(10 * 60_000);
  await turn("<task-notification>", "The build failed.");
  expect(alerts()).toEqual(["finished", "finished"]);
});

test("a long retry has no second alert after a restart", async () => {
  const { run, terminal, alerts, pass } = await desk();
  await terminal.does("prompt");
  for (const restarts of [false, true, false]) {
    await terminal.does("failRequest");
    await pass(150_000);
    if (restarts) await run.restart();
  }
  await terminal.does("failRequest");
  expect(alerts()).toEqual(["failed"]);
});
