import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { attended, PLAN, QUESTIONS, RULE } from "../support/crowd";
import { choose, open, propsOf, sections, show } from "../support/raycast";
import { cached, pop, showHUD, showToast } from "../support/raycast-api";
import { BASH, eventually, sandbox } from "../support/sandbox";

async function asking(payload) {
  const box = sandbox();
  await box.serve();
  const agent = attended(box);
  const { decision } = await agent.asks(payload);
  const { root } = await open("show-waiting-agents", box);
  const actions = () => [...propsOf(root, "Action"), ...propsOf(root, "Action.Push")];
  const action = (title) =>
    eventually(() => {
      expect(actions().map((each) => each.title)).toContain(title);
      return actions().find((each) => each.title === title);
    });
  const form = async (title) => (await show((await action(title)).target)).root;
  return {
    box,
    agent,
    root,
    decision,
    actions,
    action,
    form,
    markdown: () => propsOf(root, "List.Item.Detail")[0].markdown,
  };
}
const submit = (form, values) => propsOf(form, "Action.SubmitForm")[0].onSubmit(values);

test.each([
  ["Allow", ["cmd"], { behavior: "allow" }],
  ["Always Allow", ["cmd", "shift"], { behavior: "allow", updatedPermissions: [RULE] }],
  ["Deny", ["cmd"], { behavior: "deny", message: "The user denied this." }],
])("%s has a shortcut of its own, and the rule is on the screen", async (title, modifiers, expected) => {
  const a = await asking({ ...BASH, permission_suggestions: [RULE] });
  const { shortcut, onAction } = await a.action(title);
  expect(
    a
      .actions()
      .slice(0, 2)
      .map(({ title }) => title),
  ).toEqual(["Jump to Session", "Toggle Details"]);
  expect(shortcut.modifiers).toEqual(modifiers);
  expect(a.markdown()).toContain("allow Bash(npm test) in .claude/settings.local.json");
  await onAction();
  expect(await a.decision).toEqual(expected);
});

test("a plan is rendered, and can be approved with a mode or sent back", async () => {
  const a = await asking(PLAN);
  const { onAction } = await a.action("Approve Plan and Accept Edits");
  expect(a.markdown()).toContain("\n# Plan\n1. Paint it");
  await submit(await a.form("Send Back"), { message: "Think again" });
  expect([await a.decision, pop.mock.calls.length]).toEqual([{ behavior: "deny", message: "Think again" }, 1]);

  // The action is bound to the plan that was on the screen, not to the next.
  const next = await a.agent.asks(PLAN);
  await onAction();
  expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ title: expect.stringMatching(/^Too late/) }));
  await eventually(async () => {
    await choose(a.root, "Approve Plan and Accept Edits");
    expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ title: "Sent" }));
  });
  expect((await next.decision).updatedPermissions).toEqual([
    { type: "setMode", mode: "acceptEdits", destination: "session" },
  ]);
});

test("questions are a form, with options, a multi-select and free text", async () => {
  const a = await asking(QUESTIONS);
  const form = await a.form("Answer");
  expect(["Dropdown", "TagPicker"].map((kind) => propsOf(form, `Form.${kind}.Item`).map(({ value }) => value))).toEqual(
    [
      ["Red", "Blue"],
      ["Ham", "Egg", "Kale"],
    ],
  );
  await submit(form, { "option-0": "Red", "text-0": "Teal", "option-1": ["Ham"], "text-1": "Figs" });
  expect((await a.decision).updatedInput.answers).toEqual({ "Which colour?": "Teal", "Which toppings?": "Ham, Figs" });
});

test("what is cut off or hidden cannot be allowed", async () => {
  const a = await asking({ tool_name: "Write", tool_input: { content: "x".repeat(200_001) } });
  await a.action("Deny");
  expect(a.actions().map(({ title }) => title)).not.toContain("Allow");
  await choose(a.root, "Toggle Details");
  await eventually(() => expect(a.actions().map(({ title }) => title)).not.toContain("Deny"));
  expect([...cached]).toEqual([["shows-detail", "false"]]);
});

test("limits are in the menu and the list", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("SessionStart");
  await agent.hook("StatusLine", {
    rate_limits: { five_hour: { used_percentage: 42, resets_at: Date.now() / 1000 + 5400 } },
  });
  const line = "claude: 42% of the five-hour limit, resets in 1h 29m";
  expect(propsOf((await open("agent-status", box)).root, "MenuBarExtra.Item").map(({ title }) => title)).toContain(
    line,
  );
  expect(sections((await open("show-waiting-agents", box)).root, "List").at(-1)).toEqual(["Usage", line]);
});

test("New Agent Session offers recent folders, and opens a terminal on the prompt", async () => {
  const box = sandbox();
  const claude = box.standIn("claude");
  const opened = box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
  await box.serve();
  const folder = join(box.home, "shop");
  mkdirSync(folder);
  await box.agent("a").hook("SessionStart");
  const { root } = await open("new-agent-session", box);
  expect(propsOf(root, "Form.Dropdown.Item").map(({ value }) => value)).toEqual(expect.arrayContaining([folder]));
  await submit(root, { agent: "claude", recent: folder, other: [], prompt: "Fix it", where: "auto" });
  const typed = opened()[0].at(-1);
  expect(typed).not.toContain("Fix it");
  for (let i = 0; i < 2; i++) await box.exec("/bin/sh", ["-c", typed]);
  expect(claude()).toEqual([["--", "Fix it"]]);
  expect(showHUD.mock.calls).toEqual([["Started in a new terminal"]]);
});
