// Answering and steering Copilot CLI through its extensions: on the macOS paths, in a terminal with no tmux.
import { existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { end, eventually, pretendMac, read, sandbox, write } from "../support/sandbox";
import { agentCommand, shown } from "./agent";
import { prepareCopilot } from "./copilot";

jest.setTimeout(400_000);

const BOTH = ["--copilot-replies", "--copilot-permissions"];
const GRANT = /wants/;
const PERMISSION = "Do you want to run";

describeWith(["tmux", "script", "lsof"], "the real Copilot CLI", () => {
  test("takes replies, and answers to all but permissions, with no grant", async () => {
    const session = await startSession(["--copilot-replies"]);
    const steps = [questions, forms, todos, steering, interrupts, plans, cleared];
    for (const step of steps) await step(session);
  });

  test("takes answers to permissions, once that is granted", async () => {
    const session = await startSession(BOTH);
    for (const step of [permissions, subagents, rules, withoutCompanion]) await step(session);
  });

  test("refuses a tool in a headless run, as it does without the extensions", async () => {
    const { box, cwd } = await prepare(BOTH);
    await box.serve();
    const [program, ...args] = agentCommand("copilot", ["-p", "Run touch made"]);
    expect(await box.exec(program, args, { cwd })).toMatchObject({ code: 0, stdout: expect.stringContaining("Done.") });
    expect(existsSync(join(cwd, "made"))).toBe(false);
  });
});

async function prepare(flags) {
  const box = sandbox();
  pretendMac(box);
  const server = { type: "local", command: process.execPath, args: [join(__dirname, "copilot-server.mjs")] };
  write(join(box.home, ".copilot/mcp-config.json"), { mcpServers: { desk: { ...server, tools: ["*"] } } });
  return { box, ...(await prepareCopilot(box, { flags })) };
}

async function startSession(flags) {
  const { box, cwd, requests, start } = await prepare(flags);
  write(join(cwd, "work.sh"), "touch began; until [ -e released ]; do sleep 0.2; done");
  const companion = await box.serve();
  const args = ["--allow-tool=desk", "--allow-tool=shell(sh:*)", "--deny-tool=shell(mkdir:*)"];
  const screen = await start({ args, ready: flags === BOTH ? GRANT : undefined });
  if (flags === BOTH) await screen.press("Enter");
  await screen.shows(/\/ commands|\? help|@ files/);
  await screen.prompt("Hello");
  await screen.shows("Done.", 60_000);
  const [{ id }] = await box.expectRows([{ reason: "finished", replyable: true }]);

  const finishes = () => box.expectRows([{ reason: "finished", replyable: true, requests: [] }]);
  const reply = async (...words) => expect(await box.beckon("reply", id, ...words)).toMatchObject({ code: 0 });

  return {
    box,
    id,
    screen,
    companion,
    finishes,
    reply,
    inProject: (name) => join(cwd, name),
    /** What the model was last sent. */
    sent: () => JSON.stringify(requests.at(-1).messages),
    lastResult: () => requests.at(-1).messages.findLast(({ role }) => role === "tool").content,

    /** Resolves with the whole request, once the terminal shows its dialog too. */
    async ask(prompt, dialog, answerable = true) {
      await reply(prompt);
      await screen.shows(dialog, 30_000);
      const [row] = await box.expectRows([{ state: "waiting", requests: [{ answerable }] }]);
      return box.ask("getRequest", { request: row.requests[0].id });
    },

    async answer(request, answer) {
      expect(await box.ask("answer", { request: request.id, ...answer })).toMatchObject({ confirmed: true });
    },

    expectTooLate: (request, answer) =>
      expect(box.ask("answer", { request: request.id, ...answer })).rejects.toMatchObject({ code: "too-late" }),
  };
}

async function questions({ screen, ask, answer, finishes, lastResult, expectTooLate }) {
  const first = await ask("Choose Which colour?", "Blue");
  expect(first).toMatchObject({ kind: "question", summary: "Which colour?" });
  await answer(first, { choices: ["Blue"] });
  await finishes();
  expect(lastResult()).toContain("Blue");

  const second = await ask("Choose And now?", /And now\?[^]*Blue/);
  await screen.press("Enter");
  await finishes();
  await expectTooLate(second, { choices: ["Blue"] });
  expect(lastResult()).toContain("Red");
}

async function forms({ box, id, screen, ask, answer, finishes, lastResult }) {
  const form = await ask("Call desk-form", "needs information");
  expect(form).toMatchObject({
    summary: "desk: Who are you?",
    offer: { questions: [{ question: "Name" }, { question: "Age" }] },
  });
  await expect(answer(form, { choices: ["Ada", "old"] })).rejects.toMatchObject({ code: "bad-answer" });
  await answer(form, { choices: ["Ada", "36"] });
  await finishes();
  expect(JSON.parse(lastResult())).toMatchObject({ action: "accept", content: { name: "Ada", age: 36 } });

  await answer(await ask("Call desk-form", "needs information"), { decision: "deny" });
  await finishes();
  expect(JSON.parse(lastResult())).toEqual({ action: "decline" });

  await ask("Call desk-form", "needs information");
  expect((await box.beckon("interrupt", id)).code).toBe(0);
  await box.expectRows([{ reason: "interrupted", replyable: true, requests: [] }]);
  await eventually(async () => expect(await screen.text()).not.toContain("needs information"));
}

async function plans({ box, id, screen, ask, answer, finishes, lastResult, sent }) {
  await screen.press("BTab");
  await screen.shows("· Plan ·");
  const plan = await ask("Propose Paint it red", "Paint it red");
  expect(plan.kind).toBe("plan");
  expect(await shown(box, id)).toMatchObject({ mode: "plan" });
  expect(sent()).toContain("plan_mode");
  await answer(plan, { decision: "deny", message: "Make it blue" });
  await finishes();
  expect(lastResult()).toContain("Make it blue");

  await answer(await ask("Propose Paint it blue", "Paint it blue"), { decision: "allow" });
  await finishes();
  expect(lastResult()).toMatch(/approved/i);
  expect(await shown(box, id)).toMatchObject({ mode: "interactive" });
}

async function todos({ box, reply, finishes }) {
  await reply("Note them");
  await box.expectRows([{ progress: { done: 1, total: 2 } }]);
  await finishes();
}

async function startWork({ reply, inProject }) {
  for (const file of ["began", "released"]) rmSync(inProject(file), { force: true });
  await reply("Run sh work.sh");
  await eventually(() => expect(existsSync(inProject("began"))).toBe(true));
}

async function interrupts(session) {
  const { box, id, reply, ask, finishes, sent } = session;
  await startWork(session);
  await box.ask("reply", { session: id, text: "Say Instead.", delivery: "interrupt" });
  await box.expectRows([{ reason: "finished", reply: "Instead." }]);
  await finishes();

  await ask("Run touch made", PERMISSION, false);
  expect((await box.beckon("reply", id, "Over a dialog", "--steer")).code).toBe(1);
  expect((await box.beckon("interrupt", id)).code).toBe(0);
  await box.expectRows([{ reason: "interrupted", replyable: true, requests: [] }]);
  await reply("Say Next.");
  await finishes();
  expect(sent()).not.toContain("Over a dialog");
}

async function steering(session) {
  const { box, id, reply, inProject, finishes, sent } = session;
  await startWork(session);
  await reply("Say Queued.", "--queue");
  await reply("Say Steered.", "--steer");
  await eventually(() => expect(sent()).toContain("Say Steered."));
  expect(await shown(box, id)).toMatchObject({ steerWarning: expect.stringContaining("background") });
  write(inProject("released"), "");
  await eventually(() => expect(sent()).toContain("Say Queued."));
  await finishes();
  expect(
    sent()
      .match(/Say \w+\./g)
      .slice(-2),
  ).toEqual(["Say Steered.", "Say Queued."]);
  expect((await shown(box, id)).outbox).toBeUndefined();
}

async function cleared({ box, id, screen, sent }) {
  await screen.prompt("/clear");
  const [next] = await box.expectRows([{ id: expect.not.stringContaining(id), replyable: true }]);
  expect((await box.beckon("reply", next.id, "Say Afresh.")).code).toBe(0);
  await box.expectRows([{ reason: "finished", reply: "Afresh." }]);
  expect(sent()).not.toContain("Paint it");
}

async function permissions({ box, screen, ask, answer, finishes, inProject, lastResult, expectTooLate }) {
  const command = await ask("Run echo once >>log", PERMISSION);
  expect(command.parts).toContainEqual(expect.objectContaining({ text: "echo once >>log" }));
  await answer(command, { decision: "allow" });
  await expectTooLate(command, { decision: "allow" });
  await finishes();

  await answer(await ask("Run echo denied >>log", PERMISSION), { decision: "deny", message: "Use another file" });
  await finishes();
  expect(lastResult()).toContain("Use another file");

  const inTerminal = await ask("Run echo typed >>log", PERMISSION);
  await screen.press("Enter");
  await finishes();
  await expectTooLate(inTerminal, { decision: "deny" });
  expect(read(inProject("log"))).toBe("once\ntyped\n");

  const outside = await ask("Run touch ../outside", /outside/);
  expect(outside.parts[0]).toMatchObject({ role: "warning", text: expect.stringMatching(/outside$/) });
  await answer(outside, { decision: "deny" });
  await box.expectRows([{ reason: "interrupted", replyable: true }]);
}

async function subagents({ box, reply, answer, finishes, inProject }) {
  await reply("Delegate touch left, touch right");
  const [{ requests }] = await box.expectRows([{ requests: [{ answerable: true }, { answerable: true }] }]);
  const named = (file) => requests.find(({ summary }) => summary.endsWith(file));
  await answer(named("right"), { decision: "allow" });
  await box.expectRows([{ requests: [named("left")] }]);
  await answer(named("left"), { decision: "deny", message: "Not that one" });
  await finishes();
  expect(["left", "right"].filter((file) => existsSync(inProject(file)))).toEqual(["right"]);
}

async function rules({ reply, finishes, inProject, lastResult }) {
  await reply("Run mkdir refused");
  await finishes();
  expect(lastResult()).toMatch(/denied.*rule/is);
  expect(existsSync(inProject("refused"))).toBe(false);
}

async function withoutCompanion({ box, screen, companion, ask, answer, finishes, inProject, lastResult }) {
  await ask("Choose Across a restart?", /restart\?[^]*Blue/);
  await end(companion);
  const next = await box.serve();
  const [{ requests }] = await box.expectRows([{ requests: [{ answerable: true }] }]);
  await answer(requests[0], { choices: ["Blue"] });
  await finishes();
  expect(lastResult()).toContain("Blue");

  next.kill("SIGSTOP");
  await screen.prompt("Run touch alone");
  await screen.shows(PERMISSION, 30_000);
  await end(next);
  await screen.press("Enter");
  await eventually(() => expect(existsSync(inProject("alone"))).toBe(true));
}
