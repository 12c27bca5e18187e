import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { prepareClaude } from "../test/live/claude";
import { end, QUIET, sandbox, sleep, write } from "../test/support/sandbox";
import { bareServer, interleave, ms, ratio, timed } from "./rig";

const TOOLS = 30;
const ROUNDS = 21;
const ARGS = ["-p", "--verbose", "--input-format=stream-json", "--output-format=stream-json", "--allowedTools=Bash"];

const turnOf = (tools) => [
  ...Array.from({ length: tools }, (_, i) => ({ tool: "Bash", input: { command: `echo ${i}` } })),
  { text: "Done." },
];

/** Returns a function that times one turn in a new session, after a short one to warm it up. */
async function contender(box, setup) {
  const replies = Array.from({ length: ROUNDS + 1 }, () => [...turnOf(2), ...turnOf(TOOLS)]).flat();
  const { cwd } = await prepareClaude(box, replies, { setup, thinkMs: 0 });
  return async function play() {
    const claude = box.background("claude", ARGS, { cwd, stdio: ["pipe", "pipe", "ignore"] });
    const lines = createInterface(claude.stdout);
    async function prompt(tools) {
      claude.stdin.write(`${JSON.stringify({ type: "user", message: { role: "user", content: "Go" } })}\n`);
      const result = await new Promise((resolve) =>
        lines.on("line", (line) => line.includes('"type":"result"') && resolve(JSON.parse(line))),
      );
      expect(result).toMatchObject({ is_error: false, num_turns: tools + 1, permission_denials: [] });
    }
    await prompt(2);
    await sleep(1000);
    const time = await timed(() => prompt(TOOLS));
    if (setup) await box.expectRows([{ reason: "finished" }]);
    claude.stdin.end();
    await Promise.race([once(claude, "exit"), sleep(3000)]);
    await end(claude);
    return time;
  };
}

export async function turn() {
  const [plain, curled, watched] = [sandbox(), sandbox(), sandbox({ config: { ...QUIET, list: { headless: true } } })];
  const { socket } = await bareServer(curled);
  const command = `curl -q --silent --unix-socket ${socket} --data-binary @- http://localhost/`;
  const group = [{ hooks: [{ type: "command", command }] }];
  write(join(curled.home, ".claude/settings.json"), { hooks: { PreToolUse: group, PostToolUse: group } });
  const contenders = [await contender(plain, null), await contender(curled, null), await contender(watched, [])];
  await watched.serve();
  const [none, curl, own] = await interleave(ROUNDS, contenders);
  return [ratio(`Delay added to a ${TOOLS}-tool turn of ${ms(none)}`, own - none, curl - none, 0.5)];
}
