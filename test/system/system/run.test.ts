import { setImmediate } from "node:timers/promises";
import { run } from "../../../companion/system/run";

test("a program whose output was lost to a stall is not taken to have printed nothing", async () => {
  // From this phase of the event loop, timers come before output.
  await setImmediate();
  const outcome = run("/bin/echo", ["found"], { timeoutMs: 10 });
  Atomics.wait(new Int32Array(new SharedArrayBuffer(4)), 0, 0, 300);
  expect(await outcome).toMatchObject({ ok: false, timedOut: true });
});
