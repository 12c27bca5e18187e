import { mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { DUNST, startDunst } from "../../support/desktop";
import { describeWith } from "../../support/needs";
import { end, eventually, QUIET, read, sandbox, sleep, write } from "../../support/sandbox";

async function pair(guard = { enabled: true }, box = sandbox({ config: { ...QUIET, guard } })) {
  await box.serve();
  const file = join(box.home, "shop/a.ts");
  mkdirSync(join(box.home, "shop"));
  const [ada, bob] = ["ada", "bob"].map((id) => box.agent(id));
  await ada.hook("UserPromptSubmit", { prompt: "Fix the login test" });
  await bob.hook("UserPromptSubmit");
  const edit = (file_path = file) => ({ tool_name: "Edit", tool_input: { file_path } });
  async function asked(agent, path = file, more = {}) {
    const { stdout } = await agent.hook("Guard", { ...edit(path), ...more });
    return stdout ? JSON.parse(stdout).hookSpecificOutput : undefined;
  }
  return { box, file, ada, bob, asked, edit, wrote: (agent) => agent.hook("PostToolUse", edit()) };
}

test("the second writer is asked, by whatever path, and both rows say so", async () => {
  const { box, file, ada, bob, asked, wrote } = await pair();
  await wrote(ada);
  symlinkSync(join(box.home, "shop"), join(box.home, "link"));
  expect(await asked(bob, join(box.home, "link/a.ts"))).toEqual({
    hookEventName: "PreToolUse",
    permissionDecision: "ask",
    permissionDecisionReason: expect.stringMatching(
      /^Another session, "Fix the login test" \(claude\), wrote a\.ts \d+s ago\.$/,
    ),
  });
  await box.expectRows([{ conflict: { file, session: bob.id } }, { conflict: { file, session: ada.id } }]);
  expect((await box.beckon("list")).stdout).toContain("(shares a.ts with Fix the login test)");

  await wrote(bob);
  expect([await asked(bob), (await asked(ada)).permissionDecision]).toEqual([undefined, "ask"]);
});

test("an edit that did not run, another file and a session that has ended are no conflict", async () => {
  const { box, ada, bob, asked, edit, wrote } = await pair();
  for (const event of ["Guard", "PreToolUse", "PostToolUseFailure"]) await ada.hook(event, edit());
  expect(await asked(bob)).toBeUndefined();
  await wrote(ada);
  expect(await asked(bob, "/other")).toBeUndefined();
  await end(ada.child);
  await box.expectRows([{}]);
  expect(await asked(bob)).toBeUndefined();
});

test("after /clear a session is not its own rival, but is still another's", async () => {
  const { file, ada, bob, asked, wrote } = await pair();
  await wrote(ada);
  await ada.hook("SessionStart", { session_id: "cleared", source: "clear" });
  expect([await asked(ada, file, { session_id: "cleared" }), (await asked(bob)).permissionDecision]).toEqual([
    undefined,
    "ask",
  ]);
});

test.each([{}, { enabled: true, windowSeconds: 0.1 }])("with %j nobody is asked", async (guard) => {
  const { ada, bob, asked, wrote } = await pair(guard);
  await wrote(ada);
  await sleep(200);
  expect(await asked(bob)).toBeUndefined();
});

describe("the hook before a write", () => {
  async function connected() {
    const box = sandbox();
    await box.beckon("connect", "claude", join(box.home, ".claude"), "--yes");
    const file = join(box.home, ".claude/skills/beckon/hooks/hooks.json");
    return { box, file, hasHook: () => read(file).includes("claude Guard") };
  }

  test("is installed only while the guard is on, however it is turned on", async () => {
    const { box, hasHook } = await connected();
    expect(hasHook()).toBe(false);
    await box.beckon("config", "set", "guard.enabled", "true");
    await box.serve();
    expect(hasHook()).toBe(true);
    write(box.paths.config, QUIET);
    await eventually(() => expect(hasHook()).toBe(false));
    await box.beckon("config", "set", "guard.enabled", "true");
    await eventually(() => expect(hasHook()).toBe(true));
    expect((await box.beckon("doctor")).stdout).toContain("hooks in ~/.claude are installed");
  });

  test("is not added to a plugin that something else has changed", async () => {
    const { box, file } = await connected();
    const changed = read(file).replace('"timeout": 5', '"timeout": 9');
    write(file, changed);
    await box.beckon("config", "set", "guard.enabled", "true");
    await box.serve();
    expect(read(file)).toBe(changed);
  });
});

describeWith(DUNST, "a patch of Codex's", () => {
  test("raises an alert, and counts against Claude Code once it has run", async () => {
    const box = sandbox({ config: { ...QUIET, guard: { enabled: true } } });
    const dunst = await startDunst(box);
    const { ada, asked, wrote } = await pair(undefined, box);
    await wrote(ada);
    const patch = {
      session_id: "c",
      cwd: join(box.home, "shop"),
      tool_name: "apply_patch",
      tool_input: { command: "*** Update File: a.ts\n" },
    };
    expect((await box.hook("PreToolUse", patch, {}, "codex")).stdout).toBe("");
    await dunst.expectDisplayed(1);
    expect(await dunst.history()).toEqual([["File conflict", expect.stringContaining("wrote a.ts")]]);
    await box.hook("PostToolUse", patch, {}, "codex");
    expect((await asked(ada)).permissionDecisionReason).toContain("(codex)");
  });
});
