import { AGENTS } from "../../../companion/agents";
import { BRISK, startReplay } from "../../support/replay";
import { EPOCH, withoutRepeats } from "../../support/traces";

// What every agent must get right. `<agent>/actor.ts` says what that agent sends and writes at each step: `start`,
// `prompt`, `startEdit` (of FILE), `ask` (for that edit), `approve`, `endEdit`, `finish`, `clear` and `quit`.

const FIRST = "01a00000-0000-7000-8000-000000000001";
const SECOND = "01a00000-0000-7000-8000-000000000002";
const FILE = "/project/a.ts";
const STEP_MS = 4000;

async function openDesk(agent, { config = {}, copies = 1 } = {}) {
  const { actor } = await import(`./${agent.name}/actor`);
  const run = await startReplay(agent, { config: { ...BRISK, ...config }, startAt: EPOCH });
  const { world, clock } = run;
  const pass = (ms = STEP_MS) => run.runTo(clock.now() + ms);
  let lastPid = 100;

  /** A process of the agent, outside tmux, in a terminal of its own. */
  async function launch(conversation, isHeadless = false) {
    const pid = ++lastPid;
    const env = { TERM_SESSION_ID: `${pid}` };
    const sent = [];
    const send = (hook) => run.hook(clock.now(), hook.event, hook.payload, { ...env, ...hook.env }, pid);
    async function hook(event, payload, env = {}) {
      sent.push({ event, payload, env });
      for (let copy = 0; copy < copies; copy++) await send({ event, payload, env });
      await pass(20);
    }
    world.processes.run(pid, { args: isHeadless ? actor.headless : actor.interactive });
    const own = { pid, conversation, isHeadless, world, hook, now: clock.now, file: FILE, turn: 0 };

    /** Resolves with the hooks of the last step. */
    async function does(...steps) {
      for (const step of steps) {
        sent.length = 0;
        if (step === "prompt") own.turn++;
        await actor[step](own, SECOND);
        if (step === "clear") own.conversation = SECOND;
        if (step === "quit") world.processes.kill(pid);
        await pass();
      }
      return [...sent];
    }

    async function repeats(hooks) {
      for (const each of hooks) await send(each);
      await pass();
    }

    await does("start");
    return { pid, does, repeats };
  }

  const rows = () => run.ledger.rows();
  return {
    run,
    launch,
    pass,
    rows,
    states: () => rows().map(({ state }) => state),
    alerts: () => run.alerts.map(({ kind }) => kind),
  };
}

const UP_TO_A_DIALOG = ["prompt", "startEdit", "ask"];
const TO_THE_END = ["approve", "endEdit", "finish"];

describe.each(AGENTS.filter((agent) => !agent.start).map((agent) => [agent.label, agent]))("%s", (_, agent) => {
  /** A desk with one terminal, which has got as far as these steps. */
  async function deskAfter(steps, options = undefined) {
    const desk = await openDesk(agent, options);
    const terminal = await desk.launch(FIRST);
    await terminal.does(...steps);
    return { ...desk, terminal };
  }

  test.each([
    ["once", 1],
    ["twice", 2],
  ])("a turn with a dialog is one wait and one finish, when each hook arrives %s", async (_, copies) => {
    const { terminal, run, rows, alerts } = await deskAfter(UP_TO_A_DIALOG, { copies });
    expect(rows()).toMatchObject([{ state: "waiting", requests: [{ summary: expect.stringContaining("a.ts") }] }]);
    await terminal.does(...TO_THE_END);
    const story = withoutRepeats(run.frames.map(({ rows }) => rows[0].state));
    expect(story.slice(story.indexOf("running"))).toEqual(["running", "waiting", "running", "idle"]);
    expect(rows()).toMatchObject([{ id: `${agent.name}:${FIRST}`, reason: "finished", unseen: true }]);
    expect(alerts()).toEqual(["waiting", "finished"]);
  });

  test("its row says what can be done with it", async () => {
    const { rows } = await deskAfter(["prompt"]);
    expect(rows()[0].abilities).toContain("read");
  });

  test("a tool call is the activity until it ends, and its file reaches the guard", async () => {
    const { terminal, launch, run, rows } = await deskAfter([...UP_TO_A_DIALOG, "approve"], {
      config: { "guard.enabled": true },
    });
    const { track } = run.agents.controlsOf(run.ledger.all()[0]);
    expect(track.activity()).toMatch(/a\.ts|patch/);
    await terminal.does("endEdit");
    expect(track.activity()).toBeUndefined();

    const rival = await launch(SECOND);
    await rival.does(...UP_TO_A_DIALOG, "approve");
    expect(rows().map(({ conflict }) => conflict?.file)).toEqual([FILE, FILE]);
  });

  test("the hooks within a turn look no process up", async () => {
    const { terminal, run } = await deskAfter(["prompt"]);
    const { lookUps } = run.world.processes;
    lookUps.length = 0;
    await terminal.does("startEdit", "ask", "approve", "endEdit");
    expect(lookUps).toEqual([]);
  });

  describe("a conversation in two terminals", () => {
    test("has a row for each, and the second neither ends nor hides the first's wait", async () => {
      const { terminal, launch, states } = await deskAfter(UP_TO_A_DIALOG);
      const second = await launch(FIRST);
      await second.does("prompt", "finish");
      expect(states()).toEqual(["waiting", "idle"]);
      await second.does("quit");
      expect(states()).toEqual(["waiting"]);
      await terminal.does(...TO_THE_END);
      expect(states()).toEqual(["idle"]);
    });

    test("can wait in both, also across a restart, and outlives the first", async () => {
      const { terminal, launch, run, states } = await deskAfter(UP_TO_A_DIALOG);
      const second = await launch(FIRST);
      await second.does(...UP_TO_A_DIALOG);
      expect(states()).toEqual(["waiting", "waiting"]);
      await run.restart();
      expect(states()).toEqual(["waiting", "waiting"]);
      await terminal.does(...TO_THE_END, "quit");
      expect(states()).toEqual(["waiting"]);
      expect(run.ledger.all()[0].facts.terminal.process.pid).toBe(second.pid);
    });
  });

  describe("a headless run", () => {
    test.each([
      ["another conversation", SECOND],
      ["the terminal's conversation", FIRST],
    ])("of %s has no row, and leaves the terminal's alone", async (_, conversation) => {
      const { terminal, launch, run, states, alerts } = await deskAfter(UP_TO_A_DIALOG);
      const since = run.frames.length - 1;
      const script = await launch(conversation, true);
      await script.does("prompt", "finish", "quit");
      const shown = run.frames.slice(since).map(({ rows }) => rows.map(({ state }) => state).join());
      expect(withoutRepeats(shown)).toEqual(["waiting"]);
      await terminal.does(...TO_THE_END, ...UP_TO_A_DIALOG);
      expect(states()).toEqual(["waiting"]);
      expect(alerts()).toEqual(["waiting", "finished", "waiting"]);
    });

    test("whose hooks come only after it has exited leaves the terminal's wait alone", async () => {
      const { launch, run, states } = await deskAfter(UP_TO_A_DIALOG);
      let script;
      let late;
      await run.restart(async () => {
        script = await launch(FIRST, true);
        late = [...(await script.does("prompt", "finish")), ...(await script.does("quit"))];
      });
      await script.repeats(late);
      expect(states()).toEqual(["waiting"]);
    });

    test("has a row of its own when the setting asks for one", async () => {
      const { launch, states } = await deskAfter(UP_TO_A_DIALOG, { config: { "list.headless": true } });
      const script = await launch(FIRST, true);
      await script.does("prompt");
      expect(states()).toEqual(["waiting", "running"]);
      await script.does("finish", "quit");
      expect(states()).toEqual(["waiting"]);
    });
  });

  test.each([
    ["the turn's end", [], ["idle"]],
    ["/clear", ["clear", "prompt", "finish"], ["idle"]],
    ["an exit", ["quit"], []],
  ])("a tool's hook that comes after %s changes nothing", async (_, steps, expected) => {
    const { terminal, rows, states } = await deskAfter([...UP_TO_A_DIALOG, "approve"]);
    const late = await terminal.does("endEdit");
    expect(late).not.toEqual([]);
    await terminal.does("finish", ...steps);
    const before = rows();
    await terminal.repeats(late);
    expect(states()).toEqual(expected);
    expect(rows()).toEqual(before);
  });

  test("after /clear the terminal has one row, that of its new conversation", async () => {
    const { rows } = await deskAfter(["prompt", "finish", "clear", ...UP_TO_A_DIALOG]);
    expect(rows()).toMatchObject([{ agentSessionId: SECOND, state: "waiting" }]);
  });

  describe("a restart", () => {
    test("keeps a wait, with no second alert, and its end is heard", async () => {
      const { terminal, run, rows, states, alerts, pass } = await deskAfter(UP_TO_A_DIALOG);
      const [{ id, since, requests }] = rows();
      await run.restart();
      await pass();
      expect(rows()).toMatchObject([{ id, state: "waiting", since, requests: [{ id: requests[0].id }] }]);
      await terminal.does(...TO_THE_END);
      expect(states()).toEqual(["idle"]);
      expect(alerts()).toEqual(["waiting", "finished"]);
    });

    test("drops a session that has exited meanwhile", async () => {
      const { terminal, run, rows } = await deskAfter(UP_TO_A_DIALOG);
      await run.restart(() => terminal.does(...TO_THE_END, "quit"));
      expect(rows()).toEqual([]);
    });
  });

  test("kill -9 ends a wait for good, and the conversation gets its id back when it is resumed", async () => {
    const { terminal, launch, run, rows, pass } = await deskAfter(["prompt", "startEdit"]);
    const late = await terminal.does("ask");
    const [{ id }] = rows();
    run.world.processes.kill(terminal.pid);
    await pass(1000);
    expect(rows()).toEqual([]);
    await terminal.repeats(late);
    expect([rows(), run.bannersUp()]).toEqual([[], 0]);

    const resumed = await launch(FIRST);
    await resumed.does("prompt");
    expect(rows()).toMatchObject([{ id, state: "running" }]);
  });
});
