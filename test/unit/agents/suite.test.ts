import { documentedAbilities } from "../../support/abilities";
import { FILE, FIRST, openDesk, SECOND, TO_THE_END, UP_TO_A_DIALOG, WAYS } from "../../support/desk";
import { withoutRepeats } from "../../support/traces";

// What every agent must get right. `<agent>/actor.ts` says what that agent sends and writes at each step: `start`,
// `prompt`, `startEdit` (of FILE), `ask` (for that edit), `approve`, `endEdit`, `finish`, `clear` and `quit`.
// tasks.test.ts has further steps.
// A file exports one actor for each way of running its agent. `inServer` marks one whose conversations outlive their
// terminals, so that two terminals share one.

describe.each(WAYS)("%s", (_, agent, actor) => {
  /** A desk with one terminal, which has got as far as these steps. */
  async function deskAfter(steps, options = undefined) {
    const desk = await openDesk(agent, actor, options);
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

  test("the docs say what can be done with it", async () => {
    const { rows } = await deskAfter(["prompt"]);
    expect(documentedAbilities(agent.label)).toEqual([...rows()[0].abilities, ...(agent.planArgs ? ["plan"] : [])]);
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

  if (!actor.inServer)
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

  describe("a process that cannot be looked up", () => {
    test("does not end a terminal's wait by exiting, even where all tabs have the same variables", async () => {
      const { terminal, launch, states, pass } = await deskAfter(UP_TO_A_DIALOG, { hasTabIds: false });
      function quit(own) {
        own.world.processes.kill(own.pid);
        return actor.quit(own);
      }
      const script = await launch(FIRST, true, { ...actor, quit });
      await script.does("prompt", "finish", "quit");
      expect(states()).toEqual(["waiting"]);
      await pass(20_000);
      await terminal.does(...TO_THE_END, ...UP_TO_A_DIALOG);
      expect(states()).toEqual(["waiting"]);
    });

    test("at /clear has one row from its next turn on", async () => {
      const { terminal, withoutLookUps, states } = await deskAfter(["prompt", "finish"]);
      await withoutLookUps(() => terminal.does("clear"));
      await terminal.does(...UP_TO_A_DIALOG);
      expect(states()).toEqual(["waiting"]);
    });

    test("as it goes back to a cleared conversation has its wait counted", async () => {
      const { terminal, withoutLookUps, states, pass } = await deskAfter([
        "prompt",
        "finish",
        "clear",
        "prompt",
        "finish",
      ]);
      await pass(60_000);
      terminal.own.conversation = FIRST;
      await withoutLookUps(() => terminal.does("start", "prompt"));
      await terminal.does("startEdit", "ask");
      expect(states()).toContain("waiting");
    });

    test("loses its row once it turns out to be headless", async () => {
      const { launch, withoutLookUps, states, alerts } = await openDesk(agent, actor);
      const script = await withoutLookUps(() => launch(FIRST, true));
      await script.does("prompt", "finish");
      expect([states(), alerts()]).toEqual([[], []]);
    });

    test("after a restart has its wait counted", async () => {
      const { terminal, run, withoutLookUps, states } = await deskAfter(["prompt", "startEdit"]);
      await run.restart();
      await withoutLookUps(() => terminal.does("ask"));
      expect(states()).toEqual(["waiting"]);
    });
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

  test("a session that the user has ended is not brought back by its late hooks", async () => {
    const { terminal, run, rows } = await deskAfter(["prompt"]);
    const late = await terminal.does("finish");
    run.world.processes.kill(terminal.pid);
    run.feed.reportNow(rows()[0].id, { type: "ended" });
    await terminal.repeats(late);
    expect(rows()).toEqual([]);
  });

  if (!actor.inServer)
    test("kill -9 ends a wait for good, and the conversation gets its id back when it is resumed", async () => {
      const { terminal, launch, run, rows, alerts, pass } = await deskAfter(["prompt", "startEdit"]);
      const late = await terminal.does("ask");
      const [{ id }] = rows();
      run.world.processes.kill(terminal.pid);
      await pass(1000);
      expect(rows()).toEqual([]);
      await terminal.repeats(late);
      expect([rows(), alerts(), run.bannersUp()]).toEqual([[], ["waiting", "failed"], 1]);

      const resumed = await launch(FIRST);
      await resumed.does("prompt");
      expect(run.bannersUp()).toBe(0);
      expect(rows()).toMatchObject([{ id, state: "running" }]);
    });
});
