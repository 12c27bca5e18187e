import { existsSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { QUESTIONS } from "../support/crowd";
import { describeWith } from "../support/needs";
import { BECKON, eventually, QUIET, read, sandbox, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { prepareClaude, startClaude } from "./claude";

jest.setTimeout(120_000);

const node = (script) => ({ tool: "Bash", input: { command: `node -e "${script}"` } });
const create = (name) => node(`require('fs').writeFileSync('${name}', '')`);

async function serving(config = QUIET) {
  const box = sandbox({ config });
  const companion = await box.serve();
  const requests = (...summaries) =>
    box
      .expectRows([
        { requests: summaries.map((text) => ({ summary: expect.stringContaining(text), answerable: true })) },
      ])
      .then(([row]) => row.requests);
  async function answer({ id }, ...args) {
    expect(await box.beckon("answer", id, ...args)).toMatchObject({
      code: 0,
      stdout: expect.stringMatching(/^(Allowed|Always allowed|Denied|Answered)\b.*, for /),
    });
  }
  return { box, companion, requests, answer };
}

describeWith(["tmux", "script"], "answering the real Claude Code", () => {
  test("allow, deny with a message, always, and an answer after a Yes in the terminal", async () => {
    const { box, requests, answer } = await serving();
    const claude = await startClaude(box, ["one", "two", "three"].map(create).concat(node("setTimeout(Date, 3000)")));
    await claude.prompt("Make the files");
    await claude.shows("Do you want to proceed?");
    await answer((await requests("one"))[0], "allow");
    await answer((await requests("two"))[0], "deny", "--message", "Not that one");
    await answer((await requests("three"))[0], "always");

    const [last] = await requests("setTimeout");
    await claude.shows(/setTimeout[^]*Do you want to proceed/);
    await eventually(() =>
      claude
        .press("1")
        .then(() => box.rows())
        .then(([row]) => expect(row.state).not.toBe("waiting")),
    );
    expect(await box.beckon("answer", last.id, "deny")).toMatchObject({
      code: 1,
      stderr: expect.stringMatching(/^Too late/),
    });
    await box.expectRows([{ reason: "finished" }]);
    expect(readdirSync(claude.cwd).sort()).toEqual([".claude", "one", "three"]);
    expect(claude.heard[2]).toContain("Not that one");
    expect(read(join(claude.cwd, ".claude/settings.local.json"))).toContain("three");
  });

  test.each([0, 30, 60])("a denial %d ms after a Yes in the terminal says what happened", async (delayMs) => {
    const { box, requests } = await serving();
    const claude = await startClaude(box, [create("raced")]);
    await claude.prompt("Make the file");
    const [{ id }] = await requests("raced");
    await claude.shows("Do you want to proceed?");
    await sleep(1000);
    await claude.press("1");
    await sleep(delayMs);
    const outcome = await box.ask("answer", { request: id, decision: "deny" }).catch(({ code }) => code);
    await box.expectRows([{ state: "idle" }]);
    expect(outcome).toEqual(existsSync(join(claude.cwd, "raced")) ? "too-late" : { status: "sent", confirmed: true });
  });

  test("a form of two questions, and a plan that is sent back and then approved with a mode", async () => {
    const { box, requests, answer } = await serving();
    const writePlan = (messages) => ({
      tool: "Write",
      input: { file_path: /\/tmp\/[^"`\\]*\/plans\/[\w-]+\.md/.exec(messages)[0], content: "# Paint it\n" },
    });
    const propose = { tool: "ExitPlanMode", input: {} };
    const replies = [{ tool: QUESTIONS.tool_name, input: QUESTIONS.tool_input }, writePlan, propose, propose];
    const claude = await (await prepareClaude(box, replies)).start({ mode: "plan" });
    await claude.prompt("Plan it");
    await answer((await requests("Which colour?"))[0], "--choice", "Teal", "--choice", '["Ham","Kale"]');
    const [first] = await requests("Paint it");
    await answer(first, "deny", "--message", "Think again");
    await box.expectRows([{ requests: [{ id: expect.not.stringMatching(first.id), answerable: true }] }]);
    await answer((await requests("Paint it"))[0], "allow", "--mode", "acceptEdits");
    await claude.shows("accept edits on");
    expect(claude.heard[1]).toMatch(/Which colour.*Teal.*Which toppings.*Ham, Kale/);
    expect(claude.heard[3]).toContain("Think again");
  });

  test("two parallel requests, in reverse order", async () => {
    const { box, requests, answer } = await serving();
    const files = ["first", "second"].map((name) => join(box.home, `${name}.txt`));
    files.forEach((file, i) => write(file, `content ${i}`));
    const claude = await startClaude(box, [files.map((file_path) => ({ tool: "Read", input: { file_path } }))]);
    await claude.prompt("Read both");
    const open = await requests(".txt", ".txt");
    const [first, second] = ["first", "second"].map((name) => open.find(({ summary }) => summary.includes(name)));
    await answer(second, "allow");
    await requests("first");
    await answer(first, "deny");
    await box.expectRows([{ reason: "finished" }]);
    expect([claude.heard[1].includes("content 0"), claude.heard[1].includes("content 1")]).toEqual([false, true]);
  });

  test.each(["well", "hung"])("a background subagent's dialog appears with the companion %s", async (health) => {
    const { box, companion } = await serving();
    const helper = { description: "Help", prompt: "Help", subagent_type: "general-purpose", run_in_background: true };
    const claude = await startClaude(box, [{ tool: "Agent", input: helper }], { delegated: [create("one")] });
    if (health === "hung") companion.kill("SIGSTOP");
    await claude.prompt("Delegate");
    await claude.shows("Do you want to proceed?", 30_000);
    companion.kill("SIGCONT");
    await box.expectRows([{ state: "waiting", requests: [{ answerable: true }] }]);
  });

  test("the guard's reason is on the second session's screen", async () => {
    const { box } = await serving({ ...QUIET, guard: { enabled: true } });
    const file = join(box.home, "shop/notes.txt");
    const writes = (content) => ({ tool: "Write", input: { file_path: file, content } });
    const { start } = await prepareClaude(box, [
      writes("first"),
      { text: "Done." },
      { tool: "Read", input: { file_path: file } },
      writes("second"),
    ]);
    const [first, second] = [await start({ mode: "acceptEdits" }), await start({ mode: "acceptEdits" })];
    await first.prompt("Write the notes");
    await box.expectRows([{ reason: "finished" }, {}]);
    await second.prompt("Rewrite the notes");
    await second.shows(/Another session, ".+" \(claude\), wrote notes\.txt \d+s ago/);
    await box.expectRows([{ state: "waiting", conflict: { file } }, { conflict: { file } }]);
    expect(read(file)).toBe("first");
  });

  test("`beckon new` starts a session on its prompt, in a new tmux window", async () => {
    const { box } = await serving();
    const { cwd, heard } = await prepareClaude(box, []);
    const screen = await terminal(box, ["sh"]);
    const client = await screen.server.attach("main");
    write(join(box.root, "prompt"), "--it's $(two)\nlines\\");
    await screen.press(`${BECKON} new claude "${cwd}" --prompt="$(cat ${box.root}/prompt)"`, "Enter");
    await box.expectRows([{ cwd, reason: "finished" }]);
    expect(heard[0]).toContain(JSON.stringify("--it's $(two)\nlines\\"));
    expect(await client.view()).not.toBe(`main ${screen.pane.id}`);
  });

  test("`beckon run` needs no setup, runs the user's hooks too, and leaves nothing", async () => {
    const { box, requests, answer } = await serving();
    const mine = (name) => ({
      hooks: { Stop: [{ hooks: [{ type: "command", command: `touch ${box.root}/${name}` }] }] },
    });
    write(join(box.home, ".claude/settings.json"), mine("global"));
    const { start } = await prepareClaude(box, [create("one")], { setup: null });
    const claude = await start({ command: [BECKON, "run", "claude", "--settings", JSON.stringify(mine("given"))] });
    await claude.prompt("Make the file");
    await answer((await requests("one"))[0], "allow");
    const [{ id }] = await box.expectRows([{ reason: "finished" }]);
    expect(
      (await box.ask("explain", { session: id })).evidence.filter(({ said }) => said === "turn finished"),
    ).toHaveLength(1);
    expect(readdirSync(box.root)).toEqual(expect.arrayContaining(["global", "given"]));
    await claude.prompt("/exit");
    await claude.shows("exit 0");
    expect([existsSync(box.paths.runs), existsSync(join(box.home, ".claude/skills"))]).toEqual([false, false]);
  });
});
