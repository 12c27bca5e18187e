import { AGENTS } from "../../companion/agents";
import { BRISK, startReplay } from "./replay";
import { EPOCH } from "./traces";

export const FIRST = "01a00000-0000-7000-8000-000000000001";
export const SECOND = "01a00000-0000-7000-8000-000000000002";
export const FILE = "/project/a.ts";
export const COMMAND = `cd web && FORCE_COLOR=0 npm test -- --grep "it's done"`;
const STEP_MS = 4000;

/** Each way of running each agent, as a title, the agent and its actor. `test/unit/agents/suite.test.ts` says more. */
export const WAYS = AGENTS.flatMap((agent) =>
  Object.values(jest.requireActual(`../unit/agents/${agent.name}/actor`))
    .filter(({ interactive }) => interactive)
    .map((actor) => [`${agent.label}, ${actor.title ?? `as \`${actor.interactive}\``}`, agent, actor]),
);

/** A companion, and terminals in which an actor plays an agent. */
export async function openDesk(agent, usualActor, { config = {}, copies = 1, hasTabIds = true } = {}) {
  const run = await startReplay(agent, { config: { ...BRISK, ...config }, startAt: EPOCH });
  const { world, clock } = run;
  const pass = (ms = STEP_MS) => run.runTo(clock.now() + ms);
  let lastPid = 100;

  /** A process of the agent, outside tmux, in a terminal of its own. */
  async function launch(conversation, isHeadless = false, actor = usualActor) {
    const pid = ++lastPid;
    const env = hasTabIds ? { TERM_SESSION_ID: `${pid}` } : { TERM_PROGRAM: "ghostty" };
    const sent = [];
    const send = (hook) => run.hook(clock.now(), hook.event, hook.payload, { ...env, ...hook.env }, own.runner);
    async function hook(event, payload, env = {}) {
      sent.push({ event, payload, env });
      for (let copy = 0; copy < copies; copy++) await send({ event, payload, env });
      await pass(20);
    }
    // A terminal counts as open for as long as its shell lives and its device exists.
    const shell = { args: "zsh", tty: "/dev/null" };
    world.processes.run(pid + 1000, shell);
    world.processes.run(pid, { ...shell, args: isHeadless ? actor.headless : actor.interactive, parent: pid + 1000 });
    /** Starts a child of the agent, and returns a function that ends it. */
    /** With `own.execMs`, a child still has its parent's name for that long. */
    function spawn(args) {
      const child = ++lastPid;
      // `ps` gives whole seconds, and Linux's /proc is finer.
      const startedAt = own.hasExactStarts ? clock.now() : clock.now() - (clock.now() % 1000);
      const origin = { parent: own.runner, startedAt };
      world.processes.run(child, { ...origin, args: own.execMs ? agent.name : args });
      if (own.execMs) clock.after(own.execMs, () => world.processes.run(child, { ...origin, args }));
      return () => world.processes.kill(child);
    }
    // `runner` is the process that runs the hooks.
    const own = { pid, runner: pid, conversation, isHeadless, world, hook, spawn, pass, now: clock.now, turn: 0 };
    Object.assign(own, {
      file: FILE,
      command: COMMAND,
      after: clock.after,
      listen: (name) => keepListening(own, name),
    });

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
    return { pid, own, does, repeats };
  }

  /** Plays code inside an agent that waits for orders, for as long as the agent lives. */
  async function keepListening({ pid }, name) {
    while (world.processes.exists(pid) && run.agents.orders)
      await run.agents.orders.listen(name, new Promise(() => {}));
  }

  /** As when `ps` fails, or a hook has given up before its process is looked up. */
  async function withoutLookUps(happen) {
    const { read } = world.processes;
    world.processes.read = () => ({ probe: async () => "unknown", find: async () => undefined, args: async () => [] });
    const result = await happen();
    world.processes.read = read;
    return result;
  }

  const rows = () => run.ledger.rows();
  return {
    run,
    launch,
    withoutLookUps,
    pass,
    rows,
    states: () => rows().map(({ state }) => state),
    alerts: () => run.alerts.map(({ kind }) => kind),
  };
}

export const UP_TO_A_DIALOG = ["prompt", "startEdit", "ask"];
export const TO_THE_END = ["approve", "endEdit", "finish"];
