import { callerOf } from "../../../companion/agents/kit/caller";
import { manualClock } from "../../support/clock";
import { fakeWorld } from "../../support/world";

test.each([
  ["bash -c hook", 10],
  ["", undefined],
  ["(bash)", undefined],
  ["<defunct>", undefined],
])("a hook's shell that shows as %j is never taken for the agent", async (args, pid) => {
  const { processes } = fakeWorld(manualClock(0));
  processes.run(10);
  processes.run(11, { args, command: "bash", parent: 10 });
  expect((await callerOf(11, processes))?.pid).toBe(pid);
});
