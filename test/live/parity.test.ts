// Each agent does the same work twice, with Beckon and without. Its model must be sent the same, and its files must match.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { BUILT_MOD } from "../support/mod";
import { describeWith } from "../support/needs";
import { cleanUp, eventually, QUIET, read, sandbox, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { prepareClaude } from "./claude";
import { codex } from "./codex";
import { prepareOpenCode } from "./opencode";

jest.setTimeout(300_000);

/** What differs between any two runs: the home, ids, and how long things took. */
const INCIDENTAL = [
  // Codex words a refused call in either way, by a race of its own that it has without Beckon too.
  /Script terminated[^"]*|aborted by user after [^"]*/g,
  /beckon-\w{6}/g,
  /[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}/g,
  /\b(toolu_|msg_|ses_)\w+/g,
  /\b(a[0-9a-f]{16}|b[0-9a-z]{8})\b/g,
  /(duration_ms\W+|Wall time\W+|wall_time_seconds\W+|create_time\W+)[\d.e-]+/g,
  /chunk_id\W+\w+/g,
];

/** On a busy machine Claude Code may send a mid-turn prompt without this frame, also where there is no Beckon. */
const MID_TURN_FRAME =
  /The user sent a new message while you were working:\\n(.*?)\\n\\nThis is how Claude Code [^"]*/g;

function outcomeOf(box, conversations) {
  const unframed = JSON.stringify(conversations, null, 1).replace(MID_TURN_FRAME, "$1");
  const sent = INCIDENTAL.reduce((text, each) => text.replace(each, "…"), unframed);
  return { sent: sent.split(/\n|\\n/), files: readdirSync(join(box.home, "shop")).sort() };
}

async function expectParity(work) {
  const alone = await work(false);
  // OpenCode 2's server has one port, which the next run needs.
  await cleanUp();
  expect(await work(true)).toEqual(alone);
  return alone;
}

const bash = (command) => ({ tool: "Bash", input: { command } });

/** The step below that makes Claude Code call each of the mod's hooks. */
const MOD_HOOKS = {
  "plugin.register": "the start",
  "session.start": "the start",
  "classic.UserPromptSubmit": "each prompt",
  "turn.start": "each prompt",
  "turn.complete": "each prompt, and Esc",
  "session.append": "each prompt, and each tool's result",
  "session.measure": "each prompt",
  "state.set": "Shift-Tab",
  "tool.check": "each tool",
  "tool.call": "the subagent",
};

async function claudeAtWork(withBeckon) {
  const box = sandbox({ config: { ...QUIET, guard: { enabled: true } } });
  const replies = [
    [{ tool: "Read", input: { file_path: "old.txt" } }],
    { tool: "Write", input: { file_path: "new.txt", content: "new" } },
    bash("ls absent"),
    bash(`node -e "fs.writeFileSync('approved', '')"`),
    { tool: "Agent", input: { description: "Help", prompt: "Wait" } },
    { text: "Tools done." },
    { tool: "WebSearch", input: { query: "paint" } },
    { text: "Search passed." },
    bash("sleep 100"),
    { text: "Command passed." },
    bash(`node -e "fs.writeFileSync('refused', '')"`),
    { text: "Went on." },
  ];
  const delegated = [bash("sleep 200")];
  const prepared = await prepareClaude(box, replies, { delegated, setup: withBeckon ? [] : null, thinkMs: 0 });
  const { start, requests, searches, cwd } = prepared;
  write(join(cwd, "old.txt"), "old");
  write(join(box.home, ".claude/settings.json"), { permissions: { allow: ["WebSearch", "Bash(sleep *)"] } });
  if (withBeckon) await box.serve();
  const claude = await start({ mode: "acceptEdits", open: terminal });

  async function answerDialog(key) {
    await claude.shows("Do you want to proceed?");
    await sleep(1000);
    await claude.press(key);
  }
  /** Sends a prompt at once, while a tool is at work. Claude Code moves that tool to the background if it can. */
  async function sendNow(text) {
    await sleep(3000);
    await claude.prompt(text);
    await sleep(1200);
    await claude.press("C-x", "C-s");
  }

  await claude.prompt("Use the tools");
  await answerDialog("1");
  await claude.shows("Tools done.");
  await claude.prompt("Search");
  await eventually(() => expect(searches).toHaveLength(1));
  await sendNow("Over the search");
  await claude.shows("Search passed.");
  await claude.prompt("Sleep");
  await claude.shows("sleep 100");
  await sendNow("Over the command");
  await claude.shows("Command passed.");
  await claude.prompt("Ask me");
  await answerDialog("Escape");
  await claude.shows("Interrupted");
  await claude.prompt("Go on");
  await claude.shows("Went on.");
  await claude.press("BTab");
  await claude.shows("plan mode on");
  if (withBeckon) await box.expectRows([{ title: "A scripted task" }]);

  const { tools, messages } = requests.at(-1);
  const outcome = outcomeOf(box, { count: requests.length, tools: tools.map(({ name }) => name), messages });
  return { ...outcome, isSearching: !searches[0].destroyed };
}

/** A turn with a command that is approved, one with a command that is refused, and one more. */
async function askTwice(screen, requests, { dialog, yes }) {
  async function run(command, key) {
    await screen.prompt(`Run ${command}`);
    await screen.shows(dialog);
    await sleep(1000);
    await screen.press(key);
    await sleep(4000);
  }
  await run("touch approved", yes);
  await run("touch refused", "Escape");
  await screen.prompt("Explain it");
  await screen.shows("Shall I apply");
  return requests.at(-1);
}

describeWith(["tmux", "script"], "with Beckon as without it", () => {
  test("the comparison covers every hook of the mod", () => {
    const hooks = read(BUILT_MOD).match(/(?<=\bon\(")[\w.]+/g);
    expect(new Set(hooks)).toEqual(new Set(Object.keys(MOD_HOOKS)));
  });

  test("Claude Code, in tmux, runs its tools, asks, and lets a search and a command go on behind a new prompt", async () => {
    expect(await expectParity(claudeAtWork)).toMatchObject({
      files: ["approved", "new.txt", "old.txt"],
      isSearching: true,
    });
  });

  test("Codex runs what is approved, and not what is refused", async () => {
    const { files } = await expectParity(async (withBeckon) => {
      const { box, api, start } = await codex({ withBeckon });
      const { input } = await askTwice(await start(), api.requests, { dialog: "Would you like to run", yes: "y" });
      return outcomeOf(box, { count: api.requests.length, input });
    });
    expect(files).toEqual(["approved"]);
  });

  test.each(["opencode", "opencode2"])("%s runs what is approved, and not what is refused", async (program) => {
    const { files } = await expectParity(async (withBeckon) => {
      const box = sandbox();
      const { start, requests } = await prepareOpenCode(box, program, { withBeckon });
      if (withBeckon) await box.serve();
      const { messages, tools } = await askTwice(await start(), requests, {
        dialog: "Permission required",
        yes: "Enter",
      });
      return outcomeOf(box, { count: requests.length, messages, tools });
    });
    expect(files).toEqual(["approved"]);
  });
});
