import { join } from "node:path";
import { describeWith } from "../support/needs";
import { eventually, QUIET, sandbox, sleep } from "../support/sandbox";
import { plainTerminal, terminal } from "../support/tmux";
import { agentProgram } from "./agent";
import { prepareOpenCode } from "./opencode";

jest.setTimeout(240_000);

/** OpenCode loads its tools during its first turn, which takes long on a busy machine. */
const FIRST_TURN_MS = 90_000;

const VERSIONS = [
  { program: "opencode", nextMode: "Tab" },
  { program: "opencode2", nextMode: "BTab" },
];

async function afterOneTurn(program, open = undefined) {
  const box = sandbox();
  const { start, requests } = await prepareOpenCode(box, program);
  await box.serve();
  const screen = await start({ open });
  await screen.prompt("Hello");
  await screen.shows("Done.", FIRST_TURN_MS);
  const [{ id }] = await box.expectRows([{ reason: "finished", replyable: true }]);
  const row = async () => (await box.rows()).find((each) => each.id === id);

  /** Resolves with the request that the model got. */
  async function reply(text) {
    expect(await box.beckon("reply", id, text)).toMatchObject({ code: 0, stderr: "" });
    await eventually(() => expect(JSON.stringify(requests.at(-1).messages)).toContain(text));
    await eventually(async () => expect(await row()).toMatchObject({ reason: "finished", replyable: true }));
    return requests.at(-1);
  }
  return { box, id, screen, requests, reply, row };
}

describeWith(["tmux", "script"], "the real OpenCode", () => {
  test.each(VERSIONS)("$program runs a reply in the mode and with the model that it shows", async (version) => {
    const { box, id, screen, requests, reply } = await afterOneTurn(version.program);
    await screen.press(version.nextMode);
    await screen.shows("Plan · scripted");
    // Words in the conversation that look like the labels must not count.
    await reply("Build · scripted");
    await reply("Think");
    await screen.shows(/Think[^]*Done\.\s+\S*\s*Plan ·/);

    await screen.press(version.nextMode);
    await screen.prompt("/models");
    await screen.shows("Select model");
    await screen.prompt("Another");
    await screen.shows("Build · Another One");
    if ((await screen.text()).includes("Select variant")) await screen.press("Enter");
    expect(await reply("Act")).toMatchObject({ model: "other" });
    await screen.shows(/Act[^]*Done\.[^]*Build · Another One · \d/);

    await screen.press("!");
    await screen.shows("Shell");
    const before = requests.length;
    expect(await box.beckon("reply", id, "In no mode")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/which mode its terminal shows.\nGo there with/),
    });
    expect(requests).toHaveLength(before);
  });

  test.each(VERSIONS)("$program takes the answer to a question, and its refusal", async ({ program }) => {
    const { box, id, screen, requests } = await afterOneTurn(program);
    async function answer(...words) {
      await screen.prompt("Ask Which colour?");
      await box.expectRows([{ requests: [{ summary: "Which colour?", answerable: true }] }]);
      expect(await box.beckon("answer", id, ...words)).toMatchObject({ code: 0, stderr: "" });
    }
    await answer("--choice", "Blue");
    await box.expectRows([{ reason: "finished" }]);
    expect(JSON.stringify(requests.at(-1).messages.at(-1))).toContain("Blue");
    await answer("deny");
    await box.expectRows([{ reason: "interrupted" }]);
  });

  test.each(VERSIONS)("$program tells the guard of a file that two of its sessions write", async ({ program }) => {
    const box = sandbox({ config: { ...QUIET, guard: { enabled: true } } });
    const { start, cwd } = await prepareOpenCode(box, program);
    await box.serve();
    const file = join(cwd, "a.txt");
    const screens = [await start(), await start()];
    for (const screen of screens) {
      await screen.prompt(`Write ${file}`);
      await screen.shows(/I will run it[^]*Done\./, FIRST_TURN_MS);
    }
    await box.expectRows([{ conflict: { file } }, { conflict: { file } }]);
  });

  test("OpenCode 1 takes no reply to a conversation that /new has left", async () => {
    const { box, id, screen, requests } = await afterOneTurn("opencode");
    await screen.prompt("/new");
    await screen.shows("Ask anything");
    expect((await box.beckon("reply", id, "Out of sight")).code).toBe(1);
    await box.expectRows([]);
    expect(requests).toHaveLength(1);
  });

  test("of two clients of `opencode serve` in one folder, the one that shows a conversation sends its reply", async () => {
    const box = sandbox();
    const { start, cwd } = await prepareOpenCode(box);
    await box.serve();
    const server = await plainTerminal(box, [agentProgram("opencode"), "serve", "--port", "4567"], { cwd });
    await server.shows("listening", 60_000);
    const attach = () => start({ args: ["attach", "http://127.0.0.1:4567"] });
    const [, second] = [await attach(), await attach()];
    await second.prompt("Hello");
    await second.shows("Done.", FIRST_TURN_MS);
    const [{ id, note }] = await box.expectRows([{ reason: "finished", replyable: true }]);
    expect(note).toBeUndefined();
    await second.press("Tab");
    await second.shows("Plan · scripted");
    expect((await box.beckon("reply", id, "Think")).code).toBe(0);
    await second.shows(/Think[^]*Done\.\s+\S*\s*Plan ·/);
  });

  test("OpenCode 2 runs a reply to a tab behind in that tab's mode, and keeps the draft in front", async () => {
    const { screen, reply } = await afterOneTurn("opencode2");
    await screen.press("BTab");
    await screen.shows("Plan · scripted");
    await screen.prompt("/new");
    await screen.shows("Ask anything");
    await screen.press("BTab");
    await screen.prompt("Second");
    await screen.shows(/Second[^]*Build · scripted · \d/);
    await screen.press("-l", "half a thought");
    await screen.shows("half a thought");

    expect(JSON.stringify((await reply("Think")).messages)).toMatch(/Plan mode/i);
    await screen.shows(/Second[^]*half a thought[^]*Build · scripted/);
  });
});

describeWith(["tmux"], "the real OpenCode 1, in tmux", () => {
  test("is brought back, by a jump, to a conversation that was left at work", async () => {
    const { box, id, screen, row } = await afterOneTurn("opencode", terminal);
    await screen.server.attach("main");
    await screen.prompt("Run sleep 4");
    await box.expectRows([{ requests: [{ answerable: true }] }]);
    expect((await box.beckon("answer", id, "allow")).stdout).toMatch(/^Allowed, for /);
    await sleep(500);
    await screen.prompt("/new");
    await screen.shows("Ask anything");
    await eventually(async () => expect(await row()).toMatchObject({ reason: "finished", replyable: false }));

    expect(await box.ask("focus", { session: id })).toMatchObject({ reached: "pane" });
    await screen.shows("sleep 4");
    await box.expectRows([{ id, replyable: true }]);
  });
});
