import { gemini } from "../../../../companion/agents/gemini";
import { FIRST, openDesk } from "../../../support/desk";
import { actor, record, send } from "./actor";

async function prompted() {
  const desk = await openDesk(gemini, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does("prompt");
  return { ...desk, terminal, own: terminal.own };
}

const ERROR = '[API Error: {"error":{"code":400,"message":"Bad request"}}]';

test.each(["before", "after"])("an API error that is recorded %s its hook gives the failure's text", async (when) => {
  const { own, rows, pass } = await prompted();
  if (when === "before") record(own, "error", ERROR);
  await send(own, "AfterAgent", { prompt_response: "[no response text]" });
  if (when === "after") record(own, "error", ERROR);
  await pass();
  expect(rows()).toMatchObject([{ reason: "failed", reply: "Bad request" }]);
});

test("Esc is heard though it came while no companion ran, and an earlier turn's Esc is not", async () => {
  const { terminal, run, states, pass } = await prompted();
  await terminal.does("escape", "prompt", "askToRun");
  await run.restart();
  await pass();
  expect(states()).toEqual(["waiting"]);
  await run.restart(() => terminal.does("escape"));
  await pass();
  expect(states()).toEqual(["idle"]);
});

test("a prompt that a hook of the user's refuses starts no work", async () => {
  const { own, states, pass } = await prompted();
  record(own, "warning", "Agent execution blocked: No secrets.");
  await pass();
  expect(states()).toEqual(["idle"]);
});

test("the dialog about a loop is a wait until it is answered, unless the model has got out of the loop", async () => {
  const { terminal, own, rows, states, alerts, pass } = await prompted();
  record(own, "user", "System: Potential loop detected.");
  await terminal.does("finish", "prompt");
  record(own, "user", "System: Potential loop detected.");
  await send(own, "AfterAgent", { prompt_response: "word word" });
  await pass();
  expect(rows()).toMatchObject([{ reason: "question", unconfirmed: undefined }]);
  record(own, "info", "A potential loop was detected.");
  await pass();
  expect([states(), alerts()]).toEqual([["idle"], ["finished", "waiting"]]);
});

test("two minutes with no word from the model are shown as doubt, but not those of a command", async () => {
  const { terminal, rows, states, pass } = await prompted();
  await terminal.does("askToRun", "run");
  await pass(300_000);
  expect(states()).toEqual(["running"]);
  await terminal.does("endRun");
  await pass(120_000);
  expect(rows()).toMatchObject([{ state: "stale", note: expect.stringContaining("usage limit") }]);
});
