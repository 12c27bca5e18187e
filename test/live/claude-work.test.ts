// Seeing and steering the real Claude Code's work, on the macOS paths and outside tmux.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { eventually, pretendMac, sandbox, sleep, write } from "../support/sandbox";
import { shown } from "./agent";
import { prepareClaude } from "./claude";

jest.setTimeout(180_000);

const bash = (command) => ({ tool: "Bash", input: { command } });
const addTask = (subject) => ({ tool: "TaskCreate", input: { subject, description: "At length." } });
const setTask = (taskId, status) => ({ tool: "TaskUpdate", input: { taskId, status } });

/** A command that runs until the test releases it. */
const HELD = "sh held.sh";
const COMMIT = "git -c user.name=a -c user.email=a@example.com commit -qm";
/** Longer than the companion waits for the outcome of any other order. */
const LONG_TOOL_MS = 13_000;
/** What a terminal sends to a program that has asked for focus reports. */
const FOCUS_LOST = "\x1b[O";
const FOCUS_GAINED = "\x1b[I";

async function startSession(replies) {
  const box = sandbox();
  pretendMac(box);
  const options = { signIn: "CLAUDE_CODE_OAUTH_TOKEN", thinkMs: 200 };
  const { start, cwd, requests } = await prepareClaude(box, replies, options);
  box.env.CLAUDE_CODE_ENABLE_TODO_TOOLS = "1";
  write(join(box.home, ".claude/settings.json"), { permissions: { allow: ["Bash"] } });
  write(join(cwd, "held.sh"), "until rm ../released 2>/dev/null; do sleep 0.1; done");
  write(join(cwd, "kept.txt"), "one\n");
  const prepare = `git init -q && git add . && ${COMMIT} First && echo mine >before.txt`;
  expect(await box.exec("sh", ["-c", `cd "$0" && ${prepare}`, cwd])).toMatchObject({ code: 0 });
  const companion = await box.serve();
  const claude = await start();
  const [{ id }] = await box.expectRows([{ replyable: true }]);
  const expectShown = (expected) => eventually(async () => expect(await shown(box, id)).toMatchObject(expected));
  return {
    box,
    id,
    claude,
    companion,
    expectShown,
    release: () => write(join(box.home, "released"), ""),
    send: (text, delivery) => box.ask("reply", { session: id, text, delivery }),
    timesSent: (text) => JSON.stringify(requests.at(-1).messages).split(text).length - 1,
    async runHeld() {
      rmSync(join(box.home, "released"), { force: true });
      await box.expectRows([{ replyable: true }]);
      await box.ask("reply", { session: id, text: `Run ${HELD}` });
      await expectShown({ activity: `Bash: ${HELD}`, session: { deliveries: ["steer", "queue", "interrupt"] } });
    },
  };
}

describeWith(["tmux", "script", "lsof", "git"], "the real Claude Code's work", () => {
  test("an unseen turn is not looked for while its terminal lacks the focus", async () => {
    const { box, claude, companion } = await startSession([{ text: "Done." }]);
    await claude.prompt("Hello");
    await box.expectRows([{ reason: "finished", unseen: true }]);
    async function programsWithin(ms) {
      const before = box.programsOf(companion).length;
      await sleep(ms);
      return box.programsOf(companion).length - before;
    }
    await claude.press("-l", FOCUS_LOST);
    await eventually(async () => expect(await programsWithin(8000)).toBe(0), 40_000);
    await claude.press("-l", FOCUS_GAINED);
    await eventually(async () => expect(await programsWithin(3000)).toBeGreaterThan(0));
  });

  test("its words, steps, todos, figures and diff show, and its own turn hides no unread question", async () => {
    const { box, id, claude, expectShown, release } = await startSession([
      addTask("Edit"),
      addTask("Check"),
      bash(`echo two >>kept.txt && ${COMMIT} Second kept.txt && echo new >made.txt`),
      setTask("1", "completed"),
      [{ text: "I will check it." }, bash(HELD)],
      { tool: "Bash", input: { command: HELD, run_in_background: true } },
      { text: "Shall I push it?" },
      { text: "The watcher has ended." },
    ]);
    await claude.prompt("Edit and check");
    await expectShown({
      session: { state: "running", progress: { done: 1, total: 2 }, contextPercent: 2 },
      said: "I will check it.",
      steps: [{ ok: true }, { ok: true }, { kind: "execute", ok: true }, { ok: true }, { summary: `Bash: ${HELD}` }],
      todos: [
        { text: "Edit", status: "completed" },
        { text: "Check", status: "pending" },
      ],
      model: expect.stringMatching(/^claude-/),
      mode: "default",
      // Five responses and perhaps the title, at four cents each.
      costUsd: expect.closeTo(0.22, 1),
    });
    await claude.press("BTab");
    await expectShown({ mode: "acceptEdits" });
    expect((await box.snapshot()).limits).toMatchObject([
      { windowMinutes: 300, usedPercent: 42 },
      { windowMinutes: 10_080, usedPercent: 7 },
    ]);

    release();
    await box.expectRows([{ reply: "Shall I push it?", unseen: true, changes: { files: 2, added: 2, removed: 0 } }]);
    // The last call was still in the mod's queue as the turn ended.
    await expectShown({ steps: Array(6).fill({ ok: true }) });
    const { stdout } = await box.beckon("diff", id);
    expect(stdout.match(/^\+.*/gm)).toEqual(["+++ b/kept.txt", "+two", "+++ b/made.txt", "+new"]);

    release();
    await expectShown({
      session: { state: "idle", unseen: true, changes: { files: 2 } },
      earlier: [{ prompt: "Edit and check", reply: "Shall I push it?" }],
      reply: "The watcher has ended.",
    });
  });

  test("a text is steered in, queued, sent after an interrupt, or dropped and given back", async () => {
    const { box, id, claude, expectShown, release, send, timesSent, runHeld } = await startSession([]);
    const expectOutbox = (outbox) => eventually(async () => expect((await shown(box, id)).outbox).toEqual(outbox));
    async function takeBack(text, dropped) {
      await expectShown({ outbox: [{ text, dropped: expect.stringMatching(dropped) }] });
      await box.ask("withdraw", { session: id, message: (await shown(box, id)).outbox[0].id });
    }

    await runHeld();
    expect(await send("Skip the docs", "steer")).toEqual({ status: "pending" });
    expect(await send("Say queued", "queue")).toEqual({ status: "pending" });
    await sleep(LONG_TOOL_MS);
    await expectShown({ session: { pending: 2 }, outbox: [{ delivery: "steer" }, { delivery: "queue" }] });
    release();
    await box.expectRows([{ reply: "queued" }]);
    await expectOutbox(undefined);
    expect(timesSent("while you were working:\\nSkip the docs")).toBe(1);

    await runHeld();
    await send("Say instead", "interrupt");
    await box.expectRows([{ reply: "instead" }]);

    await runHeld();
    await send("Lost to Beckon", "steer");
    await box.ask("interrupt", { session: id });
    await takeBack("Lost to Beckon", /interrupted/);

    await runHeld();
    await send("Lost to Esc", "steer");
    await claude.press("Escape");
    await takeBack("Lost to Esc", /Esc/);
    await claude.prompt("Say last");
    await box.expectRows([{ reply: "last" }]);
    expect(["Skip the docs", "Say queued", "Say instead", "Lost to"].map(timesSent)).toEqual([1, 1, 1, 0]);
  });
});
