import fc from "fast-check";
import { BLIP_MS, STALE_MS, WITNESS_LAG_MS } from "../../../companion/sessions/judge";
import { createLedger, FORGET_MS } from "../../../companion/sessions/ledger";
import { chooseNext, ROUND_MS } from "../../../companion/sessions/next";

const seen = (process = { pid: 1 }) => ({ type: "seen", facts: { agent: "any", agentSessionId: "a", process } });
const started = (turn = "1") => ({ type: "turn-started", turn, byUser: true });
const ended = (reason = "finished", turn = "1") => ({ type: "turn-ended", turn, reason });
const opened = (key, more = {}) => ({
  type: "request-opened",
  request: { id: key, key, kind: "permission", outlivesTurn: false, ...more },
});
const witness = (state, more = {}) => ({ type: "status", testimony: { state, reason: "permission", ...more } });

/** Each step is [when it arrives, claim, when it was observed]. Returns the row at time `end`. */
function rowAfter(steps, end = steps.at(-1)[0] + 1000, ledger = createLedger()) {
  for (const [now, claim, at = now] of [[steps[0][0], seen()], ...steps]) {
    ledger.advance(now);
    if (claim.notes) ledger.annotate("s", claim.notes, now);
    else ledger.add([{ ...claim, session: "s", source: "test", at }], now);
    ledger.advance(now);
  }
  ledger.advance(end);
  return ledger.row("s");
}

describe("requests", () => {
  test("activity closes none", () => {
    expect(
      rowAfter([
        [1, opened("a")],
        [2, { type: "activity" }],
      ]),
    ).toMatchObject({ state: "waiting", since: 1 });
  });

  test("the end of a turn closes all but those that outlive it", () => {
    const row = rowAfter([
      [1, started()],
      [2, opened("a")],
      [3, opened("b", { outlivesTurn: true })],
      [4, ended()],
    ]);
    expect(row).toMatchObject({ state: "waiting", since: 2, requests: [{ id: "b" }] });
  });

  test("one whose end is always announced does not go stale, and a witness can still close it", () => {
    const steps = [[1, opened("a", { announcesEnd: true })]];
    expect(rowAfter(steps, 10 * STALE_MS).state).toBe("waiting");
    expect(rowAfter([...steps, [2, witness("running")]]).state).toBe("running");
  });

  test("a witness that cannot vouch for the work closes them, and the work goes stale", () => {
    const steps = [
      [1, opened("a")],
      [2, witness("running", { cannotVouch: true })],
    ];
    expect(rowAfter(steps)).toMatchObject({ state: "running", requests: [] });
    expect(rowAfter(steps, 2 + STALE_MS).state).toBe("stale");
  });

  test("a witness closes only what is older than its observation, whichever arrives first", () => {
    expect(
      rowAfter([
        [20, opened("a")],
        [30, witness("running"), 10],
        [40, witness("waiting")],
      ]).requests,
    ).toHaveLength(1);
    expect(
      rowAfter([
        [20, witness("running")],
        [30, opened("a"), 10],
        [40, witness("waiting")],
      ]).requests,
    ).toHaveLength(0);
  });

  test("a tentative one is a wait only from when the witness agrees", () => {
    const steps = [
      [1, witness("running")],
      [2, opened("a", { tentative: true })],
    ];
    expect(rowAfter(steps)).toMatchObject({ state: "running", requests: [] });
    expect(rowAfter([...steps, [5000, { type: "status" }]]).state).toBe("running");
    // A witness that is lost before it could confirm the request has not denied it.
    expect(rowAfter([...steps, [3, { type: "status" }]]).state).toBe("waiting");
    expect(rowAfter([...steps, [5000, witness("waiting")]])).toMatchObject({ since: 5000, requests: [{ id: "a" }] });
  });

  test("one that no witness can see is neither closed by one nor goes stale", () => {
    const steps = [
      [1, opened("a", { unwitnessed: true })],
      [2, witness("running")],
    ];
    expect(rowAfter(steps, 10 * STALE_MS)).toMatchObject({ state: "waiting", since: 1 });
  });
});

describe("turns", () => {
  test("late activity does not reopen one, but activity in a new turn starts it", () => {
    const steps = [
      [1, started()],
      [2, ended()],
    ];
    expect(rowAfter([...steps, [900, { type: "activity", turn: "1" }]]).state).toBe("idle");
    expect(rowAfter([...steps, [900, { type: "activity", turn: "2" }]]).state).toBe("running");
  });

  test("the late end of an earlier turn does not end this one", () => {
    expect(
      rowAfter([
        [1, started("1")],
        [2, started("2")],
        [3, ended("finished", "1")],
      ]).state,
    ).toBe("running");
  });

  test("a rest is shown only once it has outlasted a blip, and is dated from its start", () => {
    const steps = [
      [1, started()],
      [1000, ended()],
    ];
    expect(rowAfter(steps, 1000 + BLIP_MS - 1).state).toBe("running");
    expect(rowAfter(steps, 1000 + BLIP_MS)).toMatchObject({ state: "idle", since: 1000, unseen: true });
  });

  test("an instant of work is not stretched", () => {
    const steps = [
      [1, witness("idle")],
      [1000, witness("running")],
      [1050, witness("idle")],
    ];
    expect(rowAfter(steps, 1050).state).toBe("idle");
  });

  test("a start that the witness never confirms is given up", () => {
    const steps = [
      [1, witness("idle")],
      [10, started()],
    ];
    expect(rowAfter(steps, 9 + WITNESS_LAG_MS).state).toBe("running");
    expect(rowAfter(steps, 10 + WITNESS_LAG_MS)).toMatchObject({ state: "idle", reason: "interrupted", unseen: false });
  });

  test("a queued turn that is cut short is not called finished", () => {
    const steps = [
      [1, started()],
      [2, witness("running")],
      [1000, ended()],
      [1010, witness("idle")],
      [1050, witness("running")],
      [1900, witness("idle")],
    ];
    expect(rowAfter(steps).reason).toBe("interrupted");
  });

  test("muting lasts until the user's next prompt, not the agent's own", () => {
    const muted = [1, { notes: { isMuted: true } }];
    expect(rowAfter([muted, [2, { ...started(), byUser: false }]]).muted).toBe(true);
    expect(rowAfter([muted, [2, started()]]).muted).toBe(false);
  });
});

describe("silence", () => {
  test.each([
    ["running", started()],
    ["waiting", opened("a")],
  ])("%s goes stale after ten minutes of it", (state, claim) => {
    expect(rowAfter([[1, claim]], STALE_MS).state).toBe(state);
    expect(rowAfter([[1, claim]], STALE_MS + 1)).toMatchObject({ state: "stale", note: `was ${state}` });
  });

  test.each(["waiting", "running", "idle"])("%s never goes stale while a witness vouches for it", (state) => {
    expect(rowAfter([[1, witness(state)]], 10 * FORGET_MS).state).toBe(state);
  });

  test("a note is no sign of life", () => {
    const steps = [
      [1, started()],
      [STALE_MS, { notes: { contextPercent: 40 } }],
    ];
    expect(rowAfter(steps, STALE_MS + 1)).toMatchObject({ state: "stale", contextPercent: 40 });
  });

  test("idle never goes stale", () => {
    expect(rowAfter([[1, ended()]], 10 * FORGET_MS).state).toBe("idle");
  });

  test("a stale wait that is heard of again is the same wait", () => {
    const row = rowAfter([
      [1, opened("a")],
      [2 * STALE_MS, { type: "activity" }],
    ]);
    expect(row).toMatchObject({ state: "waiting", since: 1 });
  });

  test("a session with no process to watch is forgotten after a day", () => {
    const ledger = createLedger();
    ledger.add([{ ...seen(), facts: { agent: "any", agentSessionId: "a" }, session: "s", source: "test", at: 0 }], 0);
    expect(ledger.advance(0)).toHaveLength(1);
    expect(ledger.dueAt()).toBe(FORGET_MS);
    ledger.advance(FORGET_MS);
    expect(ledger.rows()).toEqual([]);
  });
});

test("testimony with no date of its own is the latest, though a poll has backdated it", () => {
  const steps = [
    [1000, witness("waiting")],
    [1100, witness("running", { undated: true }), 850],
  ];
  expect(rowAfter(steps).state).toBe("running");
});

test("a clock that is set back does not silence the witness", () => {
  expect(
    rowAfter([
      [9000, witness("waiting")],
      [1000, witness("running")],
    ]).state,
  ).toBe("running");
});

test("a witness's observations give the same state in any order, repeats included", () => {
  const states = fc.array(fc.constantFrom("waiting", "running", "idle"), { minLength: 1, maxLength: 6 });
  const shuffled = states.chain((list) => {
    const twice = [...list.entries(), ...list.entries()];
    return fc.tuple(fc.constant(list), fc.shuffledSubarray(twice, { minLength: twice.length }));
  });
  fc.assert(
    fc.property(shuffled, ([list, arrivals]) => {
      const row = rowAfter(arrivals.map(([at, state], index) => [1000 + index, witness(state), at]));
      expect(row.state).toBe(list.at(-1));
    }),
    { seed: 1 },
  );
});

describe("next", () => {
  const row = (id, more) => ({ id, state: "waiting", muted: false, unseen: false, ...more });
  function presses(rows, times) {
    let round;
    return times.map((now) => {
      const choice = chooseNext(rows, round, now);
      round = choice.round;
      return choice.row?.id;
    });
  }
  const unseen = row("done", { state: "idle", unseen: true });

  test("cycles through the waits, past the muted and the stale", () => {
    const rows = [row("a"), row("muted", { muted: true }), row("b"), unseen, row("stale", { state: "stale" })];
    expect(presses(rows, [0, 1, 2])).toEqual(["a", "b", "a"]);
  });

  test("starts again from the longest wait after a pause", () => {
    expect(presses([row("a"), row("b")], [0, ROUND_MS])).toEqual(["a", "a"]);
  });

  test("never chooses the session that it is to pass over", () => {
    const choose = (...rows) => chooseNext(rows, { visited: ["b"], at: 0 }, 1, "a").row?.id;
    expect([choose(row("a"), row("b")), choose(row("a"), unseen)]).toEqual(["b", undefined]);
  });

  test("with no waits, goes to an unseen turn or nowhere", () => {
    expect(presses([unseen], [0])).toEqual(["done"]);
    expect(presses([row("a", { state: "running" })], [0])).toEqual([undefined]);
  });
});
