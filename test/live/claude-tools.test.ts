import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { eventually, QUIET, read, sandbox, write } from "../support/sandbox";
import { prepareClaude } from "./claude";

const SLOW = { tool: "Bash", input: { command: "sleep 3" } };
const note = (content) => ({ tool: "Write", input: { file_path: "note.txt", content } });

/** Returns a function that lists the tool events for which the hook script has been started. */
function spyOnHooks(box) {
  const log = join(box.root, "hooks.log");
  write(box.paths.hook, `echo "$2" >>${log}\n${read(box.paths.hook)}`);
  return () => [...new Set(read(log).match(/^((Pre|Post)Tool\w+|Guard)/gm))].sort();
}

describeWith(["tmux", "script"], "the real Claude Code's tool calls", () => {
  test.each([
    ["the mod, with no process", true, ["Guard"]],
    ["hooks, where the mod does not load", false, ["Guard", "PostToolBatch", "PostToolUse", "PreToolUse"]],
  ])("reach the list and the guard through %s", async (_, hasMod, hooks) => {
    const box = sandbox({ config: { ...QUIET, guard: { enabled: true } } });
    const { start, cwd } = await prepareClaude(box, [SLOW, note("mine"), { text: "Written." }]);
    if (!hasMod) rmSync(join(box.home, ".claude/skills/beckon-reply"), { recursive: true });
    const started = spyOnHooks(box);
    await box.serve();
    const claude = await start({ mode: "acceptEdits" });
    await claude.prompt("/reload-plugins");
    await claude.shows("Reloaded");
    await claude.prompt("Go");
    const [{ id }] = await box.expectRows([{ state: "running" }]);
    await eventually(async () => expect((await box.beckon("show", id)).stdout).toContain("Bash: sleep 3"));
    await box.expectRows([{ reason: "finished", reply: "Written." }]);
    expect(started()).toEqual(hooks);

    const rival = box.agent("rival");
    await rival.hook("UserPromptSubmit", { prompt: "Rival" });
    const { stdout } = await rival.hook("Guard", { tool_name: "Write", tool_input: { file_path: `${cwd}/note.txt` } });
    expect(stdout).toContain("wrote note.txt");
  });

  test("start the guard's hook only once the guard is on", async () => {
    const box = sandbox();
    const turn = (name) => [{ tool: "Write", input: { file_path: name, content: "" } }, { text: `Wrote ${name}.` }];
    const { start } = await prepareClaude(box, [...turn("first"), ...turn("second")]);
    const started = spyOnHooks(box);
    await box.serve();
    const claude = await start({ mode: "acceptEdits" });
    await claude.prompt("Go");
    await box.expectRows([{ reply: "Wrote first." }]);
    expect(started()).toEqual([]);

    await box.beckon("config", "set", "guard.enabled", "true");
    await eventually(() => expect(read(join(box.home, ".claude/skills/beckon/hooks/hooks.json"))).toContain("Guard"));
    await claude.prompt("/reload-plugins");
    await claude.shows("Reloaded");
    await claude.prompt("Again");
    await box.expectRows([{ reply: "Wrote second." }]);
    expect(started()).toEqual(["Guard"]);
  });
});
