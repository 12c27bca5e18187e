import { createPhone } from "../../../../companion/alerts/phone/phone";
import { DEFAULTS } from "../../../../companion/config/settings";
import { createProblems } from "../../../../companion/system/problems";
import { BeckonError } from "../../../../shared/errors";
import { manualClock } from "../../../support/clock";

// When to push, on a manual clock. ntfy.test.ts has what goes over the wire, against the real server.
const publish = jest.fn();
const clear = jest.fn();
const subscribe = jest.fn();

const wait = (id, more = {}) => ({
  id,
  state: "waiting",
  reason: "permission",
  since: 0,
  cwd: `/${id}`,
  requests: [],
  ...more,
});
const ASKING = wait("a", { requests: [{ id: "r", kind: "permission", answerable: true }] });

function desk({ stored = {}, ...settings } = {}) {
  const clock = manualClock();
  const sent = [];
  const answers = [];
  const world = { rows: [], config: { ...DEFAULTS, "phone.url": "https://ntfy.example/topic", ...settings } };
  publish.mockImplementation(async (_, push) => sent.push({ ...push, said: `${clock.now() / 1000} ${push.message}` }));
  clear.mockImplementation(async () => sent.push({ said: `${clock.now() / 1000} cleared` }));
  subscribe.mockImplementation((_, { open, message }) => {
    world.press = message;
    open();
    return new Promise(() => {});
  });

  const parts = [{ label: "Command", text: "ls", role: "command" }];
  const request = { id: "r", summary: "Bash: ls", tool: "Bash", parts, offer: { decisions: ["allow", "deny"] } };
  const problems = createProblems(() => {});
  const services = { clock, problems, save() {}, signal: new AbortController().signal, config: () => world.config };
  const phone = createPhone(
    {
      id: "here",
      stored,
      server: { publish, clear, subscribe },
      directory: {
        rows: () => world.rows,
        get: (id) => ({ row: world.rows.find((row) => row.id === id) }),
        mayReturn: () => false,
      },
      ask: async (method, params) => (method === "answer" ? answers.push(params) : request),
      pausedUntil: () => world.pausedUntil,
    },
    services,
  );
  async function change(news, untilSecond) {
    Object.assign(world, news);
    phone.reconsider();
    await clock.runTo(untilSecond * 1000);
  }
  return { phone, world, problems, sent, answers, change, said: () => sent.map(({ said }) => said) };
}

test("a wait is pushed once it has lasted, unless it is muted, and is cleared when it ends", async () => {
  const { change, said } = desk();
  await change({ rows: [wait("brief"), wait("muted", { muted: true }), wait("lasting")] }, 59);
  await change({ rows: [wait("muted", { muted: true }), wait("lasting")] }, 600);
  await change({ rows: [wait("lasting", { state: "stale" })] }, 700);
  await change({ rows: [] }, 800);
  expect(said()).toEqual(["60 lasting", "700 cleared"]);
});

test("a burst of waits is one push, which no restart repeats, and which is cleared when the last ends", async () => {
  const rows = [..."abcde"].map((id, i) => wait(id, { since: i * 500 }));
  const first = desk();
  await first.change({ rows: [...rows, wait("later", { since: 30_000 })] }, 100);
  expect(first.said()).toEqual(["60 a, b, c, d, e", "90 later"]);
  expect(first.sent[0].title).toBe("5 sessions began to wait");

  const second = desk({ stored: Object.fromEntries(first.phone.stored) });
  await second.change({ rows: [rows[2], wait("later", { since: 30_000 })] }, 200);
  await second.change({ rows: [wait("later", { since: 30_000 })] }, 300);
  expect(second.said()).toEqual(["200 cleared"]);
  expect(clear).toHaveBeenLastCalledWith(expect.anything(), first.sent[0].sequence_id);
});

test("a burst is one push with no buttons, even if its waits can be approved", async () => {
  const rows = [..."abcd"].map((id) => wait(id, { requests: [{ id, kind: "permission", answerable: true }] }));
  const { change, sent, said } = desk({ "phone.approve": true });
  await change({ rows }, 100);
  await change({ rows: rows.slice(3) }, 200);
  await change({ rows: [] }, 300);
  expect(said()).toEqual(["60 a, b, c, d", "200 cleared"]);
  expect(sent[0].actions).toBeUndefined();
});

test("when too few waits are left of a shared push that failed, each gets its own, and all are cleared", async () => {
  const rows = [..."abcd"].map((id) => wait(id));
  const { change, sent } = desk();
  publish.mockClear().mockRejectedValueOnce(new BeckonError("phone-down", "Down.", "Check the network."));
  await change({ rows }, 61);
  clear.mockClear();
  await change({ rows: rows.slice(1) }, 100);
  expect(sent.slice(0, 3).map(({ message }) => message)).toEqual(["b", "c", "d"]);
  await change({ rows: [] }, 200);
  const ids = publish.mock.calls.map(([, { sequence_id }]) => sequence_id);
  expect(new Set(ids).size).toBe(4);
  expect(clear.mock.calls.map(([, id]) => id).sort()).toEqual(ids.sort());
});

test("a shared push that fails is tried again under the same id, with the waits that are left", async () => {
  const rows = [..."abcde"].map((id) => wait(id));
  const { change, sent } = desk();
  publish.mockClear().mockRejectedValueOnce(new BeckonError("phone-down", "Down.", "Check the network."));
  await change({ rows }, 61);
  await change({ rows: rows.slice(1) }, 100);
  const { sequence_id } = publish.mock.calls[0][1];
  expect(sent).toMatchObject([{ title: "4 sessions began to wait", sequence_id }]);
});

test("a wait that an earlier companion pushed is not pushed again", async () => {
  const first = desk();
  await first.change({ rows: [wait("a")] }, 60);
  const second = desk({ stored: Object.fromEntries(first.phone.stored) });
  await second.change({ rows: [wait("a")] }, 600);
  expect([first.said(), second.said()]).toEqual([["60 a"], []]);
});

test("a pause holds a push back until it ends", async () => {
  const { change, said } = desk();
  await change({ rows: [wait("a")], pausedUntil: 3_600_000 }, 900);
  await change({ pausedUntil: undefined }, 1000);
  expect(said()).toEqual(["900 a"]);
});

test("only a button's own secret answers, and only while approval is on", async () => {
  const { change, world, sent, answers } = desk({ "phone.approve": true });
  await change({ rows: [ASKING] }, 60);
  const [{ body }] = sent[0].actions;
  for (const wrong of [`${body}0`, body.slice(1), "allow", "r"]) world.press(wrong);
  await change({ config: { ...world.config, "phone.approve": false } }, 61);
  world.press(body);
  expect(answers).toEqual([]);
});

test("a button is spent by its first press, and by the end of its request", async () => {
  const pressed = desk({ "phone.approve": true });
  await pressed.change({ rows: [ASKING] }, 60);
  for (const { body } of [...pressed.sent[0].actions, ...pressed.sent[0].actions]) pressed.world.press(body);
  const late = desk({ "phone.approve": true });
  await late.change({ rows: [ASKING] }, 60);
  await late.change({ rows: [wait("a")] }, 61);
  late.world.press(late.sent[0].actions[0].body);
  expect([pressed.answers, late.answers]).toEqual([[{ request: "r", decision: "allow" }], []]);
});

test("a refusal is tried again ever later, and is still reported when its wait has ended", async () => {
  const { change, phone, problems } = desk();
  publish.mockClear().mockRejectedValue(new BeckonError("phone-rejected", "Refused.", "Check phone.token."));
  clear.mockResolvedValue(false);
  await change({ rows: [wait("a")] }, 60 + 10 + 20 + 39);
  expect(publish).toHaveBeenCalledTimes(3);
  await change({ rows: [] }, 1000);
  expect([phone.stored.size, problems.list().map(({ code }) => code)]).toEqual([0, ["phone-rejected"]]);
});

test("a machine that pushes nothing itself lets the first that asks push its wait", () => {
  const { phone } = desk({ "phone.url": "" });
  expect(["one", "two", "one"].map((by) => phone.grant(wait("a"), by))).toEqual([true, false, true]);
  expect(desk().phone.grant(wait("a"), "one")).toBe(false);
});
