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

test("a window that a later report leaves out is dropped, but not by an outdated one or a model's own", () => {
  const usage = createUsage({ stored: [], threshold: () => 0, alert: () => true });
  const window = (windowMinutes, usedPercent, model = undefined) => ({
    windowMinutes,
    usedPercent,
    model,
    resetsAt: 2e12,
  });
  function note(session, ...windows) {
    usage.note(session, { agent: "any" }, windows);
    return usage.list().map(({ windowMinutes, model }) => model ?? windowMinutes);
  }
  note("a", window(300, 80), window(10_080, 40));
  expect(note("outdated", window(10_080, 12))).toEqual([300, 10_080]);
  expect(note("a", window(300, 95, "Spark"))).toEqual([300, 10_080, "Spark"]);
  expect(note("new", window(10_080, 41))).toEqual([10_080, "Spark"]);
});
