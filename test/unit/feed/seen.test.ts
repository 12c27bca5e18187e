import { watchUnseen } from "../../../companion/feed/seen";
import { createTopic } from "../../../companion/system/topic";
import { manualClock } from "../../support/clock";

function watch(rows, blurred = new Set()) {
  const [clock, updates] = [manualClock(), createTopic()];
  const settings = { "alerts.quietInView": true };
  const looks = [];
  const user = { sees: async () => false };
  const directory = {
    rows: () => rows,
    get: (id) => ({ row: rows.find((row) => row.id === id), session: { isBlurred: blurred.has(id) } }),
    jumpTarget: (id) => ({
      isInView: (table, _, since) => (looks.push({ id, table, since, at: clock.now() }), user.sees(id)),
    }),
  };
  const markSeen = jest.fn(async (id) => (directory.get(id).row.unseen = false));
  const services = { config: () => settings, clock, signal: new AbortController().signal };
  const onSettings = watchUnseen(updates, directory, markSeen, services);
  const change = () => updates.publish({ isNews: true });
  change();
  return { clock, settings, looks, user, markSeen, onSettings, change, updates };
}

const turn = (id) => ({ id, unseen: true, since: 0 });

test("marks the turn in view, with one process table a round, and stops when none is unseen", async () => {
  const { clock, looks, user, markSeen } = watch([turn("a"), turn("b"), { id: "c", unseen: false }]);
  user.sees = async (id) => (id === "a" ? Promise.reject(new Error("no link")) : true);
  await clock.runTo(1500);
  expect([looks.map(({ id }) => id), markSeen.mock.calls]).toEqual([["a", "b"], [["b", true]]]);
  expect(looks[0].table).toBe(looks[1].table);
  user.sees = async () => true;
  await clock.runTo(600_000);
  expect(looks.map(({ id }) => id)).toEqual(["a", "b", "a"]);
});

test("asks for a sign of the user that is later than the turn's end", async () => {
  const { clock, looks } = watch([{ ...turn("a"), since: 700 }]);
  await clock.runTo(1500);
  expect(looks).toMatchObject([{ since: 700 }]);
});

test("slows to a look every 30 s, and a change hurries the next look but never puts it off", async () => {
  const { clock, looks, change } = watch([turn("a")]);
  await clock.runTo(900_000);
  expect(looks.at(-1).at - looks.at(-2).at).toBeCloseTo(30_000);
  const { at } = looks.at(-1);
  looks.length = 0;
  for (let ms = 0; ms < 4000; ms += 500) await clock.runTo(900_000 + ms).then(change);
  expect(looks.map((look) => look.at)).toEqual([0, 1500, 3000].map((ms) => Math.max(900_000, at + 1500) + ms));
});

test("pauses for longer after a slow look, and does not mark a turn that ended during it", async () => {
  const row = turn("a");
  const { clock, looks, user, markSeen } = watch([row]);
  user.sees = () => new Promise((resolve) => clock.after(1000, () => resolve(++row.since)));
  await clock.runTo(13_000);
  expect([looks.map(({ at }) => at), markSeen.mock.calls]).toEqual([[1500, 12_500], []]);
});

test("does not look at a terminal that has lost the focus, until it tells of its return", async () => {
  const blurred = new Set(["a"]);
  const { clock, looks, updates } = watch([turn("a")], blurred);
  await clock.runTo(600_000);
  blurred.clear();
  updates.publish({ isNews: false, touched: ["a"] });
  await clock.runTo(602_000);
  expect(looks).toMatchObject([{ id: "a", at: 601_500 }]);
});

test("does not look while `alerts.quietInView` is off", async () => {
  const { clock, looks, settings, onSettings } = watch([turn("a")]);
  settings["alerts.quietInView"] = false;
  onSettings();
  await clock.runTo(60_000);
  expect(looks).toEqual([]);
  settings["alerts.quietInView"] = true;
  onSettings();
  await clock.runTo(61_500);
  expect(looks).toHaveLength(1);
});
