import { createAlerter } from "../../../companion/alerts/alerter";
import { DEFAULTS } from "../../../companion/config/settings";
import { manualClock } from "../../support/clock";
import { rowOf } from "../../support/raycast-companion";

const LEFT_AT = 5000;
const AT = 10_000;

test.each([
  ["a finished turn is alerted, and not marked seen", { state: "idle", reason: "finished", unseen: true }, 1],
  ["a wait is held back", { state: "waiting" }, 0],
])("if the last sign in an editor came before it, %s", async (_, fields, shown) => {
  const clock = manualClock(AT);
  const row = rowOf("a", { ...fields, since: AT });
  const listed = { row, session: { id: row.id, turn: { end: { reason: "finished", at: AT } } } };
  const isInView = async (_table, _inputMs, since = 0) => LEFT_AT > since;
  const directory = { get: () => listed, jumpTarget: () => ({ isInView }) };
  const banners = { show: jest.fn() };
  const warnings = { pausedUntil() {}, onPause() {}, isSilenced: () => false };
  const ask = jest.fn(async () => {});
  const services = { clock, config: () => DEFAULTS, save() {} };
  createAlerter({ stored: { alerts: {} }, directory, banners, warnings, ask }, services).takeUpdate([listed]);
  await clock.runTo(AT + 5000);
  expect(banners.show).toHaveBeenCalledTimes(shown);
  expect(ask).not.toHaveBeenCalled();
});
