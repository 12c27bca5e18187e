import { join } from "node:path";
import { prepareClaude } from "../test/live/claude";
import { cleanUp, eventually, sandbox, sleep, write } from "../test/support/sandbox";
import { bareServer, interleave, ms, ratio, serve } from "./rig";
import { TARGETS } from "./targets";

const TOOLS = 30;
/** One process can be steadily faster than another, so each contender is started several times. */
const STARTS = 3;
const ROUNDS = 7;

/** Starts a session in a terminal. The returned function times one turn, from its first request to its last. */
async function contender(box, setup) {
  let asked = [];
  const timing = (reply) => () => {
    asked.push(performance.now());
    return reply;
  };
  const calls = Array.from({ length: TOOLS }, (_, i) => ({ tool: "Bash", input: { command: `echo ${i}` } }));
  const replies = Array.from({ length: ROUNDS + 1 }, () => [...calls, { text: "Done." }].map(timing)).flat();
  const { start } = await prepareClaude(box, replies, { setup, thinkMs: 0 });
  const claude = await start({ command: ["claude", "--allowedTools=Bash"] });
  return async function play() {
    asked = [];
    await claude.prompt("Go");
    await eventually(() => expect(asked).toHaveLength(TOOLS + 1), 60_000);
    await (setup ? box.expectRows([{ reason: "finished" }]) : sleep(500));
    // Each turn starts from an empty conversation, since a longer one is slower.
    await claude.prompt("/clear");
    await sleep(500);
    return asked.at(-1) - asked[0];
  };
}

async function compare() {
  const plain = sandbox();
  const curled = sandbox();
  const watched = sandbox();
  const { socket } = await bareServer(curled);
  const command = `curl -q --silent --unix-socket ${socket} --data-binary @- http://localhost/`;
  const group = [{ hooks: [{ type: "command", command }] }];
  write(join(curled.home, ".claude/settings.json"), { hooks: { PreToolUse: group, PostToolUse: group } });
  const contenders = [await contender(plain, null), await contender(curled, null), await contender(watched, [])];
  await serve(watched);
  return interleave(ROUNDS, contenders).finally(cleanUp);
}

export async function turn() {
  const runs = [];
  while (runs.length < STARTS) runs.push(await compare());
  const [none, curl, own] = [0, 1, 2].map((which) => runs.reduce((sum, run) => sum + run[which], 0) / STARTS);
  return [ratio(`Delay added to a ${TOOLS}-tool turn of ${ms(none)}`, own - none, curl - none, TARGETS.turnRatio)];
}
