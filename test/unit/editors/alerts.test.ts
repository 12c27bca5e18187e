import { createAlerter } from "../../../companion/alerts/alerter";
import { DEFAULTS } from "../../../companion/config/settings";
import { manualClock } from "../../support/clock";
import { rowOf } from "../../support/raycast-companion";

const AT = 10_000;
const SIGN_LASTS_MS = 60_000;
const FINISHED = { state: "idle", reason: "finished", unseen: true };

test.each([
  ["a finished turn is alerted once the last sign has expired", FINISHED, [AT - 5000], { shown: 1, seen: 0 }],
  ["a finished turn is seen at the next sign", FINISHED, [AT - 5000, AT + 20_000], { shown: 0, seen: 1 }],
  ["a wait is alerted once the last sign has expired", { state: "waiting" }, [AT - 5000], { shown: 1, seen: 0 }],
])("in an editor's terminal that seems in view, %s", async (_, fields, signs, expected) => {
  const clock = manualClock(AT);
  const row = rowOf("a", { ...fields, since: AT });
  const listed = { row, session: { id: row.id, turn: { end: { reason: "finished", at: AT } } } };
  const isInView = async (_table, _inputMs, since = 0) =>
    signs.some((at) => at <= clock.now() && at > Math.max(since, clock.now() - SIGN_LASTS_MS));
  const directory = { get: () => listed, jumpTarget: () => ({ isInView }) };
  const banners = { show: jest.fn() };
  const warnings = { pausedUntil() {}, onPause() {}, isSilenced: () => false };
  const ask = jest.fn(async () => {});
  const services = { clock, config: () => DEFAULTS, save() {} };
  createAlerter({ stored: { alerts: {} }, directory, banners, warnings, ask }, services).takeUpdate([listed]);
  await clock.runTo(AT + 10_000);
  expect([banners.show.mock.calls, ask.mock.calls]).toEqual([[], []]);
  await clock.runTo(AT + 90_000);
  expect({ shown: banners.show.mock.calls.length, seen: ask.mock.calls.length }).toEqual(expected);
});
