import { createUsage } from "../../../companion/usage/usage";

const HOUR = 3_600_000;

test("a window alerts once, is not lowered by an idle session, and is dropped at its reset", () => {
  jest.useFakeTimers({ now: 0 });
  const alert = jest.fn(() => true);
  const usage = createUsage({ stored: [], threshold: () => 90, alert });
  function note(usedPercent, resetsAt, session = `${usedPercent}`) {
    usage.note(session, { agent: "any" }, [{ windowMinutes: 300, usedPercent, resetsAt }]);
    return [usage.list()[0]?.usedPercent, alert.mock.calls.length];
  }
  expect([note(89, HOUR), note(91, HOUR + 3000), note(95, HOUR), note(20, HOUR)]).toEqual([
    [89, 0],
    [91, 1],
    [95, 1],
    [95, 1],
  ]);
  jest.setSystemTime(HOUR);
  expect([note(99, HOUR), note(92, 6 * HOUR)]).toEqual([
    [undefined, 1],
    [92, 2],
  ]);
  // As after signing in to another account.
  expect(note(3, 2 * HOUR, "92")).toEqual([3, 2]);
  jest.useRealTimers();
});
