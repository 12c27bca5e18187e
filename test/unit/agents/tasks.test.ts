import { tally } from "../../../shared/sessions";
import { FIRST, openDesk, WAYS } from "../../support/desk";
import { withoutRepeats } from "../../support/traces";

// What every agent must get right of a task, outside tmux. Besides the steps of suite.test.ts, an actor has these:
// - `askToRun` COMMAND, `run` it after a Yes, `endRun`, and `escape` at its dialog.
// - `selfApprove`: it asks to run COMMAND, and runs it with no person's answer.
// - `overruleStop`: it says "First." and stops, and three seconds later a stop hook sends it back with "A test fails."
// - `delegate` to a background subagent and stop, and later `handOver` its result and finish with "Done."
// - `failRequest`: a request to the model fails with "Too many requests", and `recover`: the next one works.
// An actor leaves out a step that its agent does not have, or gives no sign of.

describe.each(WAYS)("%s", (_, agent, actor) => {
  async function deskAfter(steps, config = {}) {
    const desk = await openDesk(agent, actor, { config });
    const terminal = await desk.launch(FIRST);
    await terminal.does(...steps);

    /** The states since the first prompt. */
    function story() {
      const states = withoutRepeats(desk.run.frames.map(({ rows }) => rows[0]?.state));
      return states.slice(states.indexOf("running"));
    }
    return { ...desk, terminal, story, exchange: () => desk.run.show({ session: desk.rows()[0].id }) };
  }
  const testWith = (step, ...rest) => actor[step] && test(...rest);

  test("a wait for a command is confirmed, however long it lasts, and ends within a second of its Yes", async () => {
    const { terminal, rows, states, pass } = await deskAfter(["prompt", "askToRun"]);
    await pass(30_000);
    expect(rows()).toMatchObject([{ state: "waiting", unconfirmed: undefined }]);
    await actor.run(terminal.own);
    await pass(1000);
    expect(states()).toEqual(["running"]);
    await terminal.does("endRun", "askToRun");
    await pass(20 * 60_000);
    expect(states()).toEqual(["waiting"]);
  });

  test.each([
    { waitMs: 0, execMs: 500 },
    { waitMs: 20 * 60_000, execMs: 1990 },
  ])("a command that is first seen before its exec ends a wait of $waitMs ms", async ({ waitMs, execMs }) => {
    const { terminal, states, pass } = await deskAfter(["prompt", "askToRun"]);
    await pass(waitMs);
    terminal.own.execMs = execMs;
    await terminal.does("run");
    await pass(execMs);
    expect(states()).toEqual(["running"]);
  });

  test("Esc at a dialog ends the wait and the turn", async () => {
    const { rows, run } = await deskAfter(["prompt", "askToRun", "escape"]);
    expect(rows()).toMatchObject([{ state: "idle", reason: "interrupted", requests: [], unseen: false }]);
    expect(run.bannersUp()).toBe(0);
  });

  test("no server, hook or status line is taken for the command, nor an older process that runs it", async () => {
    const { terminal, states, pass } = await deskAfter(["prompt"]);
    const { own } = terminal;
    own.spawn(actor.shellOf?.(own.command) ?? `bash -c ${own.command}`);
    await terminal.does("startEdit", "endEdit", "askToRun");
    for (const other of ["node /bin/mcp-server", "sh -c git status", "npm test", `bash -c echo ${own.command}`])
      own.spawn(other);
    await pass();
    expect(states()).toEqual(["waiting"]);
  });

  test("the process table is not searched while nothing is asked", async () => {
    const { terminal, run, pass } = await deskAfter(["prompt", "askToRun", "run"]);
    const { searches } = run.world.processes;
    searches.length = 0;
    await pass(60_000);
    await terminal.does("endRun");
    expect(searches).toEqual([]);
  });

  testWith("selfApprove", "a request that it approves by itself is never counted", async () => {
    const { story, alerts } = await deskAfter(["prompt", "selfApprove", "endRun", "selfApprove", "endRun", "finish"]);
    expect([story(), alerts()]).toEqual([["running", "idle"], ["finished"]]);
  });

  testWith("overruleStop", "a stop that a slow hook overrules is part of one task", async () => {
    const { story, alerts, exchange } = await deskAfter(["prompt", "overruleStop", "finish"]);
    expect([story(), alerts()]).toEqual([["running", "idle"], ["finished"]]);
    expect(await exchange()).toMatchObject({ prompt: "Go", reply: "Done." });
  });

  /** Plays a step in the same second as the prompt, which is as finely as `ps` tells when a process started. */
  async function quickTurn({ own }, step) {
    await own.pass(1001 - (own.now() % 1000));
    own.spawn("node /bin/mcp-server");
    own.turn++;
    await actor.prompt(own);
    await own.pass(400);
    await actor[step](own);
    await own.pass();
  }

  testWith("overruleStop", "a slow hook can also overrule the stop of a very quick turn", async () => {
    const { terminal, story, alerts } = await deskAfter([]);
    await quickTurn(terminal, "overruleStop");
    await terminal.does("finish");
    expect([story(), alerts()]).toEqual([["running", "idle"], ["finished"]]);
  });

  test("a server that started just before a very quick turn is not taken for a stop hook", async () => {
    const { terminal, rows } = await deskAfter([]);
    await quickTurn(terminal, "finish");
    expect(rows()).toMatchObject([{ reason: "finished" }]);
  });

  testWith(
    "delegate",
    "a task that ends in a quick word on long background work has one alert, at its end",
    async () => {
      const { terminal, rows, alerts, pass } = await deskAfter(["prompt", "delegate"], {
        "alerts.shortTurnSeconds": 30,
      });
      await pass(60_000);
      // Codex's main agent takes prompts meanwhile, and its screen says so.
      const reason = agent.name === "codex" ? "ready" : "working";
      expect([rows(), alerts()]).toMatchObject([[{ reason, unseen: false }], []]);
      await terminal.does("handOver");
      expect([rows()[0].reason, rows()[0].unseen, alerts()]).toEqual(["finished", true, ["finished"]]);
    },
  );

  test("a task that is over at once has no alert, also after a long one", async () => {
    const { terminal, alerts, pass } = await deskAfter(["prompt"], { "alerts.shortTurnSeconds": 30 });
    await pass(60_000);
    await terminal.does("finish", "prompt", "finish");
    expect(alerts()).toEqual(["finished"]);
  });

  testWith(
    "failRequest",
    "a retry shows, alerts once when it has lasted minutes, and ends with the next answer",
    async () => {
      const { terminal, run, rows, alerts, pass } = await deskAfter(["prompt", "failRequest"]);
      const note = expect.stringMatching(actor.hidesErrors ? /^API error; since \d/ : /Too many requests.*\d\d:\d\d$/);
      expect([rows(), alerts()]).toMatchObject([[{ state: "running", reason: "retrying", note }], []]);
      for (let attempt = 0; attempt < 5; attempt++) {
        await pass(60_000);
        await terminal.does("failRequest");
      }
      expect(alerts()).toEqual(["failed"]);
      await terminal.does("recover");
      expect([rows(), run.bannersUp()]).toMatchObject([[{ reason: "working", note: undefined }], 0]);
    },
  );

  if (!actor.inServer)
    test("a death is counted as unseen, with its banner, until it is marked as seen", async () => {
      const { terminal, run, pass } = await deskAfter(["prompt"]);
      const unseen = () => tally([], run.feed.all.ended()).unseen;
      run.world.processes.kill(terminal.pid);
      await pass();
      expect([unseen(), run.bannersUp()]).toEqual([1, 1]);
      await run.ask("markSeen", { session: `${agent.name}:${FIRST}` });
      expect([unseen(), run.bannersUp()]).toEqual([0, 0]);
    });
});
