import { pidExists } from "../../../companion/system/processes";
import { sandbox } from "../../support/sandbox";

async function idleAgent(script = "exec sleep 600") {
  const box = sandbox();
  await box.serve();
  const child = box.background("sh", ["-c", script], { detached: true });
  const agent = box.agent("a", { pid: child.pid });
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
  async function finish() {
    await agent.hook("Stop");
    agent.status("idle");
    await box.expectRows([{ state: "idle", endable: true }]);
  }
  return { box, agent, finish };
}

test("end refuses an agent at work, and reports an idle one's exit only once it has gone", async () => {
  const { box, agent, finish } = await idleAgent("trap 'sleep 1; exit' TERM; while :; do sleep 0.1; done");
  expect(await box.beckon("end", agent.id)).toMatchObject({ code: 1, stderr: expect.stringContaining("a turn") });
  await finish();
  expect((await box.beckon("end", agent.id)).stdout).toMatch(/^Ended /);
  expect(pidExists(agent.pid)).toBe(false);
  expect(await box.snapshot()).toMatchObject({ sessions: [], ended: [{ id: agent.id, how: "exited" }] });
});

test("end says so if the agent stays", async () => {
  const { box, agent, finish } = await idleAgent("trap '' TERM; exec sleep 600");
  await finish();
  await expect(box.ask("end", { session: agent.id })).rejects.toThrow("is still running");
  await box.expectRows([{ id: agent.id }]);
});
