import { copilot } from "../../../../companion/agents/copilot";
import { FIRST, openDesk } from "../../../support/desk";
import { withoutRepeats } from "../../../support/traces";
import { actor } from "./actor";

async function deskAfter(...steps) {
  const desk = await openDesk(copilot, actor);
  await (await desk.launch(FIRST)).does("prompt", ...steps);
  return desk;
}

test("autopilot's rounds are one task, with the typed prompt and the task's summary", async () => {
  const { run, rows, alerts } = await deskAfter("nudge", "nudge", "completeTask");
  expect(withoutRepeats(run.frames.map(({ rows }) => rows[0].state))).toEqual(["running", "idle"]);
  expect(alerts()).toEqual(["finished"]);
  expect(await run.show({ session: rows()[0].id })).toMatchObject({ prompt: "Go", reply: "Renamed it." });
});

test("a background command that never ends holds its task's alert back for two minutes", async () => {
  const { states, alerts, pass } = await deskAfter("startServer", "stopBusy");
  await pass(100_000);
  expect([states(), alerts()]).toEqual([["running"], []]);
  await pass(30_000);
  expect([states(), alerts()]).toEqual([["idle"], ["finished"]]);
});

test("a long call to an MCP server, whose form nothing tells of, is shown as doubt", async () => {
  const { rows, pass } = await deskAfter("callServer");
  await pass(120_000);
  expect(rows()).toMatchObject([{ state: "stale", note: "an MCP server may be asking you something" }]);
});
