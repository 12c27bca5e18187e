import { adaptivePoll, RESTING_MS, SLOW_MS } from "../../../companion/system/adaptive-poll";
import { manualClock } from "../../support/clock";

test.each([
  ["work", SLOW_MS, 20],
  ["rest", RESTING_MS, 3],
  ["nothing", Infinity, 0],
])("with %s to watch, a quiet minute takes this many polls", async (_, needed, expected) => {
  const [poll, clock, stopping] = [jest.fn(async () => needed), manualClock(), new AbortController()];
  adaptivePoll(poll, clock, stopping.signal).hurry();
  await clock.runTo(120_000);
  poll.mockClear();
  await clock.runTo(180_000);
  expect(poll).toHaveBeenCalledTimes(expected);
  stopping.abort();
  await clock.runTo(600_000);
  expect(poll).toHaveBeenCalledTimes(expected);
});
