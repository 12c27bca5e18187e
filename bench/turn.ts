import { join } from "node:path";
import { direction } from "../test/live/model";
import { cleanUp, eventually, sleep, write } from "../test/support/sandbox";
import { ratio } from "./report";
import { bareListener, interleave, raycastSandbox, serve, withoutBeckon } from "./rig";

const TOOLS = 30;
/** One turn can differ from the next by more than the delays come to. */
const ROUNDS = 7;
/** For what an agent does after a turn, which must not fall into the next contender's. */
const REST_MS = 500;

/** Starts a session in a terminal. The returned function times one turn, from its first request to its last. */
async function contender(agent, box, { beforeStart = () => {}, afterTurn = () => {} } = {}) {
  const start = await agent.prepare(box);
  await beforeStart();
  const screen = await start(agent.unasked);
  let round = 0;
  return async function play() {
    round++;
    const askedAt = [];
    direction.nextLine = () => {
      askedAt.push(performance.now());
      const command = `echo ${round}-${askedAt.length}`;
      // As if that command had written it. Not every agent may write without asking.
      if (askedAt.length > 1) write(join(box.home, "shop/README.md"), command);
      return askedAt.length <= TOOLS ? `${agent.unaskedVerb ?? "Run"} ${command}` : "Say That was all.";
    };
    await screen.prompt("Go on");
    await eventually(() => expect(askedAt.length).toBeGreaterThan(TOOLS), 120_000);
    await screen.shows("That was all.");
    await afterTurn(round);
    // Each turn starts from an empty conversation, since a longer one is slower.
    await screen.prompt(agent.clear);
    await sleep(REST_MS);
    return askedAt[TOOLS] - askedAt[0];
  };
}

async function compare(agent, rounds) {
  const bare = withoutBeckon();
  const watched = raycastSandbox();
  const { url, heardAt } = await bareListener();

  // Hooks that did not run would be quick too, and so would a Beckon that followed no steps or changes.
  const expectHeard = () => eventually(() => expect(heardAt.splice(0)).toHaveLength(TOOLS * 2));
  const expectFollowed = (round) =>
    eventually(async () => {
      const { id } = (await watched.rows()).find(({ reason }) => reason === "finished");
      expect(JSON.stringify((await watched.ask("show", { session: id })).steps)).toContain(`echo ${round}-${TOOLS}`);
      expect(await watched.ask("diff", { session: id })).toMatchObject({
        basis: "task",
        files: [{ path: "README.md" }],
      });
    });

  return interleave(rounds, [
    await contender(agent, withoutBeckon()),
    await contender(agent, bare, { beforeStart: () => agent.hearTools(bare, url), afterTurn: expectHeard }),
    await contender(agent, watched, { beforeStart: () => serve(watched), afterTurn: expectFollowed }),
  ]);
}

export async function turn(agent) {
  direction.thinkMs = 0;
  const runs = [];
  const { starts = 1 } = agent;
  const rounds = Math.ceil(ROUNDS / starts);
  while (runs.length < starts) runs.push(await compare(agent, rounds).finally(cleanUp));
  const [none, bare, own] = [0, 1, 2].map((which) => runs.reduce((sum, run) => sum + run[which], 0) / starts);
  return [ratio(`Delay on a ${TOOLS}-tool turn: ${agent.name}`, own - none, bare - none, agent.turn)];
}
