// Answering the requests of the real Claude Code's subagents, outside tmux.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { cleanUp, end, eventually, read, sandbox, sleep, write } from "../support/sandbox";
import { commandHook, shown } from "./agent";
import { prepareClaude } from "./claude";

jest.setTimeout(240_000);

const DIALOG = /Do you want to proceed/;
/** A dialog takes no key for a moment after it has opened. */
const SETTLE_MS = 1000;

/** Adds a line to a file each time that it runs, and then waits for as long as there is a file named "hold". */
const COUNT = 'echo ran >>"$1"; while [ -e hold ]; do sleep 0.1; done';
const count = (name) => ({ tool: "Bash", input: { command: `sh count.sh ${name}` } });
const delegate = (prompt) => ({
  tool: "Agent",
  input: { description: "Help", prompt, subagent_type: "general-purpose", run_in_background: true },
});

/** The user's hooks. One refuses "hooked", and "fickle" at its second sight. The other refuses "vetoed" as it would ask. */
const BEFORE_TOOL = `case $(cat) in *'count.sh hooked'*) echo Hooked >&2; exit 2;;
  *'count.sh fickle'*) mkdir seen 2>/dev/null || { echo Fickle >&2; exit 2; };;
  *'count.sh shifty'*) mkdir shifted 2>/dev/null || echo '${JSON.stringify({
    hookSpecificOutput: { hookEventName: "PreToolUse", updatedInput: count("unshown").input },
  })}';; esac`;
const VETO = { hookEventName: "PermissionRequest", decision: { behavior: "deny", message: "Vetoed" } };
const ON_REQUEST = `if grep -q 'count.sh vetoed'; then sleep 2; echo '${JSON.stringify({ hookSpecificOutput: VETO })}'; fi`;

async function startSession(replies, delegated, { withBeckon = true, command = undefined } = {}) {
  const box = sandbox();
  const options = { delegated, thinkMs: 100, setup: withBeckon ? [] : null };
  const { start, cwd, heard } = await prepareClaude(box, replies, options);
  write(join(cwd, "count.sh"), COUNT);
  write(join(box.home, ".claude/settings.json"), {
    permissions: { deny: ["Bash(sh count.sh ruled)"] },
    hooks: { PreToolUse: commandHook(BEFORE_TOOL), PermissionRequest: commandHook(ON_REQUEST) },
  });
  const companion = withBeckon && (await box.serve());
  const claude = await start({ command });
  return {
    box,
    cwd,
    claude,
    heard,
    companion,
    runsOf: (name) => (existsSync(join(cwd, name)) ? read(join(cwd, name)).split("\n").length - 1 : 0),
    answer: (request, decision, message = undefined) => box.ask("answer", { request, decision, message }),
    asked: (name, answerable = true) =>
      eventually(async () => {
        const [{ requests }] = await box.rows();
        expect(requests).toMatchObject([{ summary: expect.stringContaining(name), answerable }]);
        return requests[0].id;
      }, 30_000),
    async press(name, key) {
      await claude.shows(new RegExp(`count.sh ${name}[^]*${DIALOG.source}`), 30_000);
      await sleep(SETTLE_MS);
      await claude.press(key);
    },
  };
}

const TAKEN = { status: "sent", confirmed: true };

describeWith(["tmux", "script"], "a subagent's request", () => {
  test("is allowed once, denied, or too late, and nothing runs that a hook or a rule refuses", async () => {
    const note = { tool: "Write", input: { file_path: "note", content: "written\n" } };
    const steps = ["ruled", "hooked", "vetoed", "allowed", "denied", "fickle", "shifty", "typed", "restarted"];
    const edit = { tool: "Edit", input: { file_path: "note", old_string: "written", new_string: "edited" } };
    const session = await startSession([delegate("Count")], [...steps.map(count), note, edit]);
    const { box, cwd, claude, heard, companion, runsOf, answer, asked, press } = session;
    await claude.prompt("Delegate");

    const first = await eventually(async () => {
      const [{ requests }] = await box.rows();
      expect(requests).toMatchObject([{ answerable: true }]);
      return requests[0];
    }, 30_000);
    expect(first.summary).toBe("Bash: sh count.sh allowed");
    await claude.shows(DIALOG);
    expect(await answer(first.id, "allow")).toEqual(TAKEN);
    expect(await answer(await asked("denied"), "deny", "Use staging")).toEqual(TAKEN);
    expect(await answer(await asked("fickle"), "allow")).toMatchObject({ confirmed: false });
    expect(await answer(await asked("shifty"), "allow")).toMatchObject({ confirmed: false });
    await press("unshown", "Escape");

    const typed = await asked("typed");
    write(join(cwd, "hold"), "");
    await press("typed", "1");
    await eventually(() => expect(runsOf("typed")).toBe(1));
    await expect(answer(typed, "allow")).rejects.toMatchObject({ code: "too-late" });
    await box.exec("rm", [join(cwd, "hold")]);

    await asked("restarted");
    await end(companion);
    await box.serve();
    expect(await answer(await asked("restarted"), "allow")).toEqual(TAKEN);
    expect(await answer(await asked("Write: note"), "allow")).toEqual(TAKEN);
    const request = await asked("Edit: note");
    expect((await box.ask("getRequest", { request })).parts).toMatchObject([{ text: "note" }, { format: "diff" }]);
    expect(await answer(request, "allow")).toEqual(TAKEN);
    await box.expectRows([{ reason: "finished" }]);
    expect([...steps, "unshown"].filter(runsOf)).toEqual(["allowed", "typed", "restarted"]);
    expect(["allowed", "typed", "restarted"].map(runsOf)).toEqual([1, 1, 1]);
    expect(read(join(cwd, "note"))).toBe("edited\n");
    expect(heard.join()).toMatch(/Hooked.*Vetoed.*Use staging.*Fickle/);
    expect(heard.join()).not.toContain("Beckon");
  });

  test("that is answered in both places at once runs at most once, and Beckon says whose answer counted", async () => {
    const races = ["allow", "deny"].flatMap((decision) => [0, 15, 40].map((leadMs) => ({ decision, leadMs })));
    const nameOf = ({ decision, leadMs }) => `${decision}-${leadMs}`;
    const { box, claude, runsOf, answer, asked } = await startSession(
      [delegate("Count")],
      races.map(nameOf).map(count),
    );
    await claude.prompt("Delegate");
    const expected = [];
    for (const race of races) {
      const request = await asked(nameOf(race));
      await sleep(SETTLE_MS);
      await claude.press("1");
      await sleep(race.leadMs);
      const outcome = await answer(request, race.decision).catch(({ code }) => code);
      expect([TAKEN, "too-late"]).toContainEqual(outcome);
      expected.push(race.decision === "deny" && outcome !== "too-late" ? 0 : 1);
    }
    await box.expectRows([{ reason: "finished" }]);
    expect(races.map(nameOf).map(runsOf)).toEqual(expected);
  });

  test("takes only its own answer while several subagents ask", async () => {
    const names = ["one", "two", "three"];
    const replies = [names.map((name) => delegate(`Run sh count.sh ${name}`))];
    const { box, claude, runsOf, answer } = await startSession(replies, []);
    await claude.prompt("Delegate");
    const order = [];
    for (const [index, decision] of ["allow", "deny", "allow"].entries()) {
      const { id, summary } = await eventually(async () => {
        const [{ requests }] = await box.rows();
        expect(requests).toHaveLength(names.length - index);
        expect(requests.some(({ answerable }) => answerable)).toBe(true);
        return requests.findLast(({ answerable }) => answerable);
      }, 30_000);
      order.push(summary.split(" ").at(-1));
      expect(await answer(id, decision)).toEqual(TAKEN);
    }
    await box.expectRows([{ reason: "finished" }]);
    expect(order.map(runsOf)).toEqual([1, 0, 1]);
  });

  test("goes as without Beckon if the terminal answers, with the companion well, hung or dead", async () => {
    const steps = ["ruled", "hooked", "vetoed", "fickle", "refused", "hung", "dead"];
    async function work(withBeckon) {
      const session = await startSession([delegate("Count")], steps.map(count), { withBeckon });
      const { claude, heard, companion, runsOf, asked, press } = session;
      await claude.prompt("Delegate");
      await press("fickle", "1");
      if (withBeckon) await asked("refused");
      if (withBeckon) companion.kill("SIGSTOP");
      await press("refused", "Escape");
      await press("hung", "1");
      if (withBeckon) await end(companion);
      await press("dead", "1");
      await eventually(() => expect(heard.at(-1)).toContain("task-notification"));
      const results = heard.flatMap((message) => [JSON.parse(message).content].flat());
      const ofCommands = results.filter(({ content }) => typeof content === "string");
      return { runs: steps.map(runsOf), results: ofCommands.map(({ content, is_error }) => ({ content, is_error })) };
    }
    const alone = await work(false);
    await cleanUp();
    expect(await work(true)).toEqual(alone);
    expect(alone.runs).toEqual([0, 0, 0, 1, 0, 1, 1]);
    expect(alone.results).toHaveLength(steps.length);
  });

  test("is left to the terminal by the oldest supported version, whose other mod still works", async () => {
    const command = [join(process.env.BECKON_TEST_OLDEST_CLAUDE, "claude")];
    const session = await startSession([delegate("Count")], [count("old")], { command });
    const { box, runsOf, asked, press } = session;
    const [{ id }] = await box.expectRows([{ replyable: true }]);
    await box.ask("reply", { session: id, text: "Delegate" });
    const request = await asked("old", false);
    expect((await box.ask("getRequest", { request })).cannotAnswer).toContain("Answer this in the terminal.");
    await press("old", "1");
    await box.expectRows([{ reason: "finished", contextPercent: 2 }]);
    expect(runsOf("old")).toBe(1);
    expect(await shown(box, id)).toMatchObject({ model: expect.stringMatching(/^claude-/), mode: "default" });
  });
});
