import { once } from "node:events";
import pLimit from "p-limit";
import { dial } from "../shared/connection";
import { startDunst } from "../test/support/desktop";
import { cleanUp, eventually, onCleanup, read, sandbox, sleep } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { figure, ms, ratio } from "./report";
import { cpuFor, interleave, populate, post, runBeckon, serve, serveProbed, timed, toolCall } from "./rig";

export async function scale() {
  const BATCH = 500;
  async function contender(count) {
    const box = sandbox();
    await serve(box);
    const agents = await populate(box, count, "busy");
    let n = 0;
    // The mean of a batch, so that whatever the companion does now and then is in it too.
    return async function batch() {
      const total = await timed(async () => {
        for (let i = 0; i < BATCH; i++) await post(box, agents[n++ % count], "PreToolUse", toolCall(n));
      });
      return total / BATCH;
    };
  }
  const [many, few] = await interleave(21, [await contender(500), await contender(50)]);
  return [ratio("An event that changes no row, 500 sessions against 50", many, few, FIGURES.scale)];
}

/** A permission that is answered at once would be taken for the agent's own doing, and the next would be held back. */
const question = (n) => ({
  ...toolCall(n),
  tool_name: "AskUserQuestion",
  tool_input: { questions: [{ question: `Which for ${n}?`, options: [{ label: "Red" }, { label: "Blue" }] }] },
});

export async function change() {
  const BATCH = 200;
  async function contender(count) {
    const box = sandbox();
    const companion = await serve(box);
    const agents = await populate(box, count, "busy");
    const client = dial(box.paths.socket);
    onCleanup(() => client.terminate());
    await once(client, "message");
    let n = 0;

    async function changeOne() {
      const event = n % 2 ? "PostToolUse" : "PermissionRequest";
      const call = n++ >> 1;
      const [[snapshot]] = await Promise.all([
        once(client, "message"),
        post(box, agents[call % count], event, question(call)),
      ]);
      expect(snapshot.includes('"state":"waiting"')).toBe(event === "PermissionRequest");
    }
    async function batch() {
      for (let i = 0; i < BATCH; i++) await changeOne();
    }
    return async () => (await cpuFor(companion, batch)) / BATCH;
  }
  const [many, few] = await interleave(11, [await contender(1000), await contender(10)]);
  return [ratio("CPU for one row's change, 1,000 sessions against 10", many, few, FIGURES.change)];
}

/** Has every session begin to wait at once, and follows that until the banner is up and the state file is written. */
async function waitAtOnce(count) {
  const box = sandbox({ config: { alerts: { sound: false } } });
  const dunst = await startDunst(box);
  const { companion, ask } = await serveProbed(box);
  const agents = await populate(box, count, "busy");
  runBeckon(box, "watch", "--json");
  await sleep(2000);
  await ask("watchStalls");

  const cpu = await cpuFor(companion, async () => {
    // The socket's backlog holds no more than a few hundred connections.
    await pLimit(100).map(agents, (agent, i) => {
      agent.status("waiting");
      return post(box, agent, "PermissionRequest", toolCall(i));
    });
    const alerted = () =>
      Object.values(JSON.parse(read(box.paths.state)).alerts).filter(({ shownIn }) => shownIn === "burst");
    await eventually(() => expect(alerted().length).toBe(count), 60_000);
    await dunst.expectDisplayed(1);
  });
  const stall = await ask("longestStallMs");
  await box.expectRows(agents.map(() => ({ state: "waiting" })));
  expect((await dunst.history()).at(-1)[0]).toBe(`${count} alerts`);
  await cleanUp();
  return { stall, cpuEach: cpu / count };
}

export async function burst() {
  const few = await waitAtOnce(100);
  const many = await waitAtOnce(1000);
  return [
    figure("Longest stall, 100 waits at once", few.stall, FIGURES.stallOf100, ms),
    figure("Longest stall, 1,000 waits at once", many.stall, FIGURES.stallOf1000, ms),
    ratio("CPU for each of those waits, 1,000 against 100", many.cpuEach, few.cpuEach, FIGURES.burst),
  ];
}
