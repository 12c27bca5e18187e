import { foldBursts } from "../../../companion/alerts/desktop/bursts";
import { DEFAULTS } from "../../../companion/config/settings";
import { manualClock } from "../../support/clock";

// When banners are folded, on a manual clock. linux.test.ts has a burst in the real dunst.
function desk(stored = { alerts: {} }) {
  const clock = manualClock();
  const [shown, up, holders] = [[], new Set(), stored.alerts];
  const banners = {
    show({ session, title, body }) {
      shown.push([title, body].filter(Boolean).join(": "));
      up.add(session);
    },
    takeOver() {},
    withdraw: (session) => up.delete(session),
  };
  if (stored.burst) up.add("burst");
  const services = { config: () => DEFAULTS, clock, save() {}, signal: new AbortController().signal };
  const folding = foldBursts(banners, stored, services);
  return {
    shown,
    up: () => [...up],
    stored: () => ({ alerts: holders, burst: folding.stored() }),
    end: (ids) => [...ids].forEach((id) => folding.withdraw(id, holders[id])),
    /** Raises an alert for each id, and lets `gapMs` pass after each. */
    async raise(ids, gapMs, kind = "waiting") {
      for (const session of ids) {
        folding.show({ session, kind, title: session }, (holders[session] = { told: { [kind]: 1 }, up: true }));
        await clock.runTo(clock.now() + gapMs);
      }
    },
    wait: (ms) => clock.runTo(clock.now() + ms),
  };
}

test("three alerts together, and any number that are far apart, each get a banner", async () => {
  const { raise, wait, shown } = desk();
  await raise("abc", 0);
  await wait(4000);
  await raise("defgh", 2000);
  expect(shown).toEqual([..."abcdefgh"]);
});

test("more become one banner that says how many, and lasts as long as any of them", async () => {
  const { raise, wait, end, shown, up } = desk();
  await raise("abcd", 10);
  await raise("ef", 300, "finished");
  await wait(10_000);
  expect(shown).toEqual(["6 alerts: 4 began to wait, 2 finished"]);
  end("abcde");
  expect(up()).toEqual(["burst"]);
  end("f");
  expect(up()).toEqual([]);
});

test("a burst that starts slowly takes in the banners that are up, and one that goes on is told again", async () => {
  const { raise, wait, shown, up } = desk();
  await raise("abcdefghijklmnop", 400);
  await wait(10_000);
  expect(shown).toEqual([..."abc", "11 alerts: 11 began to wait", "16 alerts: 16 began to wait"]);
  expect(up()).toEqual(["burst"]);
  await raise("z", 1000);
  expect(up()).toEqual(["burst", "z"]);
});

test("an alert whose cause ends while it is held back is neither shown nor counted", async () => {
  const { raise, wait, end, shown } = desk();
  await raise("abcd", 0);
  end("b");
  await wait(10_000);
  expect(shown).toEqual([..."acd"]);
});

test("the next companion takes the banner over", async () => {
  const first = desk();
  await first.raise("abcd", 0);
  await first.wait(1000);
  const { end, shown, up } = desk(JSON.parse(JSON.stringify(first.stored())));
  end("abc");
  expect(up()).toEqual(["burst"]);
  end("d");
  expect([shown, up()]).toEqual([[], []]);
});
