import { claude } from "../../../companion/agents/claude";
import { refused, unconfirmed } from "../../../companion/agents/refusals";
import { FIRST, openDesk } from "../../support/desk";
import { eventually } from "../../support/sandbox";
import { actor } from "../agents/claude/actor";

const session = `claude:${FIRST}`;

/** Claude Code in the middle of a turn, with routes that a test can watch and break. */
async function atWork() {
  const routes = {
    reply: jest.fn(async () => {
      terminal.own.turn++;
      void actor.prompt(terminal.own);
    }),
    interrupt: jest.fn(async () => void actor.escape(terminal.own)),
    steer: jest.fn(async () => {}),
    whyUnreachable() {},
  };
  function observe(host) {
    const observer = claude.observe(host);
    return { ...observer, commands: { ...observer.commands, ...routes } };
  }
  const desk = await openDesk({ ...claude, observe }, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does("prompt");

  async function send(text, delivery) {
    const sending = desk.run.ask("reply", { session, text, delivery });
    sending.catch(() => {});
    await desk.pass();
    return (await sending).status;
  }
  const outbox = async (method = "show") => (await desk.run.ask(method, { session })).outbox;
  const sent = () => routes.reply.mock.calls.map(([, text]) => text);
  return { ...desk, terminal, routes, send, outbox, sent };
}

test("queued messages go one for each turn's end, with one alert after the last, and every reply can be read", async () => {
  const { terminal, run, rows, alerts, send, sent, outbox } = await atWork();
  expect([await send("Then test", "queue"), await send("Then commit", "queue")]).toEqual(["pending", "pending"]);
  await terminal.does("startEdit", "ask");
  expect([sent(), rows()[0].pending]).toEqual([[], 2]);
  await terminal.does("approve", "endEdit", "finish");
  expect(sent()).toEqual(["Then test"]);
  for (const left of [1, undefined]) {
    await eventually(async () => expect((await outbox())?.length).toBe(left));
    await terminal.does("finish");
  }
  expect([sent(), alerts(), await outbox()]).toEqual([
    ["Then test", "Then commit"],
    ["waiting", "finished"],
    undefined,
  ]);
  expect((await run.show({ session })).earlier).toHaveLength(2);
});

test.each([
  ["the turn is interrupted", "escape", "show", "The turn was interrupted."],
  ["the session ends", "quit", "showEnded", "The session ended first."],
])("if %s, a queued message is dropped, told of and kept until it is taken", async (_, step, method, dropped) => {
  const { terminal, run, send, sent, outbox } = await atWork();
  await send("Then test", "queue");
  await terminal.does(step);
  const [message] = await outbox(method);
  expect([sent(), message, run.announced]).toMatchObject([
    [],
    { text: "Then test", dropped },
    ["Message not delivered: project"],
  ]);
  await run.ask("withdraw", { session, message: message.id });
  expect(await outbox(method)).toBeUndefined();
});

test("a message that the agent refuses is not sent again, and nor are those behind it", async () => {
  const { terminal, routes, send, sent, outbox } = await atWork();
  routes.reply.mockRejectedValue(refused("declined"));
  await send("First", "queue");
  await send("Second", "queue");
  await terminal.does("finish", "prompt", "finish");
  expect(sent()).toEqual(["First"]);
  expect((await outbox()).map(({ dropped }) => !!dropped)).toEqual([true, true]);
});

test("a message is offered again to an agent that has yet to notice the end of its own turn", async () => {
  const { terminal, routes, rows, send, sent, outbox } = await atWork();
  routes.reply.mockRejectedValueOnce(refused("busy"));
  await send("Then test", "queue");
  await terminal.does("finish");
  await eventually(async () => expect(await outbox()).toBeUndefined());
  expect([sent(), rows()[0].state]).toEqual([["Then test", "Then test"], "running"]);
});

test("a message is dropped if the agent stays busy, and is not offered after a later turn", async () => {
  const { terminal, routes, send, sent, outbox } = await atWork();
  routes.reply.mockRejectedValue(refused("busy"));
  await send("Then test", "queue");
  await terminal.does("finish");
  const offered = sent();
  await terminal.does("prompt", "finish");
  expect([sent(), await outbox()]).toMatchObject([offered, [{ dropped: expect.stringContaining("busy") }]]);
});

test("a message that the agent does not confirm may have arrived", async () => {
  const { terminal, routes, send, outbox } = await atWork();
  routes.reply.mockRejectedValue(unconfirmed());
  await send("First", "queue");
  await send("Second", "queue");
  await terminal.does("finish");
  expect((await outbox()).map(({ mayHaveArrived }) => !!mayHaveArrived)).toEqual([true, false]);
});

test("a restart loses a queued message, and says so once", async () => {
  const { terminal, run, send, sent, outbox } = await atWork();
  await send("Then test", "queue");
  await run.restart();
  await terminal.does("finish");
  expect([sent(), await outbox()]).toMatchObject([[], [{ dropped: expect.stringContaining("restarted") }]]);
  await run.restart();
  expect([run.announced.length, await outbox()]).toMatchObject([
    1,
    [{ dropped: expect.stringContaining("restarted") }],
  ]);
});

test("a message can interrupt the turn, and goes ahead of those that are queued", async () => {
  const { send, sent } = await atWork();
  await send("Later", "queue");
  await send("Stop, do this", "interrupt");
  expect(sent()).toEqual(["Stop, do this"]);
});

test("a steer is pending until it enters the turn, cannot be taken back, and is never sent over a dialog", async () => {
  const { terminal, run, routes, pass, send, outbox } = await atWork();
  expect(await send("Use tabs", "steer")).toBe("sent");
  let enter;
  routes.steer.mockReturnValue(new Promise((resolve) => (enter = resolve)));
  expect(await send("Use spaces", "steer")).toBe("pending");
  const [{ id }] = await outbox();
  await expect(run.ask("withdraw", { session, message: id })).rejects.toThrow("has gone to the agent");
  enter();
  await pass();
  expect(await outbox()).toBeUndefined();

  await terminal.does("startEdit", "ask");
  await expect(send("No", "steer")).rejects.toThrow("dialog open");
  await expect(send("No")).rejects.toThrow("dialog open");
  expect(routes.steer).toHaveBeenCalledTimes(2);
});
