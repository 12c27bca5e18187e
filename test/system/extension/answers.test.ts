import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { attended, PLAN, QUESTIONS, RULE } from "../../support/crowd";
import { open, propsOf, sections, show } from "../../support/raycast";
import { cached, Clipboard, COMMON_SHORTCUTS, pop, shortcut, showHUD, showToast } from "../../support/raycast-api";
import { keysOf } from "../../support/raycast-rules";
import { BASH, eventually, sandbox } from "../../support/sandbox";

async function asking(payload) {
  const box = sandbox();
  await box.serve();
  const agent = attended(box);
  const { decision } = await agent.asks(payload);
  const list = await open("show-waiting-agents", box);
  return {
    ...list,
    box,
    agent,
    decision,
    form: async (title) => show((await list.action(title)).target),
    markdown: () => propsOf(list.root, "List.Item.Detail")[0].markdown,
  };
}

test.each([
  ["Allow", "cmd+shift+a", { behavior: "allow" }],
  ["Always Allow", "cmd+opt+a", { behavior: "allow", updatedPermissions: [RULE] }],
  ["Deny", "cmd+opt+n", { behavior: "deny", message: "The user denied this." }],
])("%s is on %s, and the rule is on the screen", async (title, keys, expected) => {
  const a = await asking({ ...BASH, permission_suggestions: [RULE] });
  await a.action(title);
  expect(a.actions().slice(0, 2)).toMatchObject([{ title: "Jump to Session" }, { title: "Toggle Details" }]);
  expect(a.markdown()).toContain("allow Bash(npm test) in .claude/settings.local.json");
  await a.press(keys);
  expect(await a.decision).toEqual(expected);
});

test("no answer is on a key that means something else in Raycast, such as Quick Look", async () => {
  const a = await asking({ ...BASH, permission_suggestions: [RULE] });
  await a.action("Allow");
  const common = Object.values(COMMON_SHORTCUTS).map((keys) => keysOf(shortcut(keys)));
  const onCommonKeys = a.actions().filter((each) => each.shortcut && common.includes(keysOf(each.shortcut)));
  expect(onCommonKeys.map(({ title }) => title)).toEqual([
    "Copy Command",
    "Review Request",
    "Open in Editor",
    "Open Folder",
    "Start Session Here",
  ]);
});

test("a row's answers are not there until its request has been on the screen, each time that it is selected", async () => {
  const a = await asking(BASH);
  await a.box.agent("b", { cwd: "/srv/docs" }).hook("UserPromptSubmit");
  await a.action("Allow");
  await a.select("docs");
  const from = a.frames.length;
  await a.select("shop");
  await a.action("Allow");
  const shown = a.frames.slice(from).map((frame) => JSON.stringify(frame));
  const [withRequest, withAllow] = ["```shell", '"Allow"'].map((text) =>
    shown.findIndex((each) => each.includes(text)),
  );
  expect(withAllow).toBeGreaterThan(withRequest);
  expect(withRequest).toBeGreaterThanOrEqual(0);
});

test("a plan is rendered, and can be approved with a mode or sent back", async () => {
  const a = await asking(PLAN);
  const { onAction } = await a.action("Approve Plan and Accept Edits");
  expect(a.markdown()).toBe("## Plan to review\n\n**Plan**\n\n# Plan\n\n1. Paint it");
  await a.choose("Copy Plan");
  expect(Clipboard.copy.mock.calls).toEqual([[PLAN.tool_input.plan]]);
  await (await a.form("Send Back")).submit({ message: "Think again" });
  expect([await a.decision, pop.mock.calls.length]).toEqual([{ behavior: "deny", message: "Think again" }, 1]);

  // The action is bound to the plan that was on the screen, not to the next.
  const next = await a.agent.asks(PLAN);
  await onAction();
  expect(showToast).toHaveBeenLastCalledWith(expect.objectContaining({ title: expect.stringMatching(/^Too late/) }));
  await eventually(async () => {
    await a.choose("Approve Plan and Accept Edits");
    expect(showToast).toHaveBeenLastCalledWith(
      expect.objectContaining({ title: expect.stringMatching(/^Approval sent/) }),
    );
  });
  expect((await next.decision).updatedPermissions).toEqual([
    { type: "setMode", mode: "acceptEdits", destination: "session" },
  ]);
});

test("questions are a form, with options, a multi-select and free text", async () => {
  const a = await asking(QUESTIONS);
  const form = await a.form("Answer");
  expect(a.actions().map(({ title }) => title)).not.toContain("Red");
  expect(
    ["Dropdown", "TagPicker"].map((kind) => propsOf(form.root, `Form.${kind}.Item`).map(({ title }) => title)),
  ).toEqual([
    ["Choose…", "Red", "Blue"],
    ["Ham", "Egg", "Kale"],
  ]);
  await form.submit({ "option-0": "0", "text-0": "Teal", "option-1": ["0"], "text-1": "Figs" });
  expect((await a.decision).updatedInput.answers).toEqual({ "Which colour?": "Teal", "Which toppings?": "Ham, Figs" });
});

test("the options of a single question are on Cmd-1 and Cmd-2, and it is shown once", async () => {
  const a = await asking({ ...QUESTIONS, tool_input: { questions: QUESTIONS.tool_input.questions.slice(0, 1) } });
  await a.action("Red");
  expect(a.markdown()).toBe("## Has a question\n\nWhich colour?\n\n1. Red: Choose Red\n2. Blue: Choose Blue");
  await a.press("cmd+2");
  expect((await a.decision).updatedInput.answers).toEqual({ "Which colour?": "Blue" });
});

test("an answer selects the next wait that counts, once its own session has no other request", async () => {
  const a = await asking(BASH);
  const second = await a.agent.asks({ tool_name: "Bash", tool_input: { command: "make" } });
  for (const name of ["snoozed", "next"]) {
    const agent = attended(a.box, name);
    await agent.hook("UserPromptSubmit", { prompt: name });
    await agent.asks(BASH);
  }
  await a.box.ask("snooze", { session: "claude:snoozed", seconds: 60 });
  await eventually(() => expect(a.search("")).toEqual(["shop", "snoozed", "next"]));
  await a.expectDetail(/npm test[^]*make/);
  await a.press("cmd+shift+a");
  await a.expectDetail(/^(?![^]*npm test)[^]*```shell\nmake/);
  expect(a.selected()).toBe("shop");

  const refusal = await a.form("Deny with Message");
  expect(propsOf(refusal.root, "Form.Description")).toMatchObject([{ text: "Bash: make" }]);
  await refusal.submit({ message: "No" });
  expect(await second.decision).toMatchObject({ behavior: "deny" });
  await a.expectDetail(/```shell\nnpm test/);
  expect(a.selected()).toBe("next");
  const firstShown = a.frames.map((frame) => JSON.stringify(frame)).findLastIndex((each) => !each.includes("```shell"));
  expect(JSON.stringify(a.frames[firstShown + 1])).not.toContain('"Allow"');
  await a.action("Allow");
  expect(a.markdown()).not.toContain("terminal");
});

test("with details off, the full view answers each wait in turn, once its request has been on the screen", async () => {
  cached.set("shows-detail", "false");
  const a = await asking(BASH);
  const next = await attended(a.box, "b").asks({ tool_name: "Bash", tool_input: { command: "make" } });
  await eventually(() => expect(a.search("")).toHaveLength(2));
  const view = await a.form("Review Request");
  await view.choose("Copy Command");
  expect(Clipboard.copy.mock.calls).toEqual([["npm test"]]);
  expect(view.actions().slice(0, 2)).toMatchObject([{ title: "Jump to Session" }, { title: "Back to List" }]);
  await view.press("cmd+shift+a");
  expect(await a.decision).toEqual({ behavior: "allow" });
  expect(showToast.mock.calls.flat().slice(1)).toMatchObject([
    { style: "Animated" },
    { title: "Approval sent, but not confirmed" },
  ]);

  await view.expectDetail("```shell\nmake");
  await view.choose("Deny");
  expect(await next.decision).toMatchObject({ behavior: "deny" });
  for (const command of ["npm test", "make"]) {
    const first = view.frames.find(({ props }) => props.markdown.includes(`shell\n${command}`));
    expect(JSON.stringify(first)).not.toContain('"Allow"');
  }
  expect(JSON.stringify(a.frames)).not.toContain('"Allow"');
});

test("a question that was not touched is not sent as its first option", async () => {
  const a = await asking(QUESTIONS);
  const form = await a.form("Answer");
  const errors = () => ["Dropdown", "TagPicker"].map((kind) => propsOf(form.root, `Form.${kind}`)[0].error);
  await form.submit({ "option-1": ["1"] });
  await eventually(() => expect(errors()).toEqual(["Choose, or write your own", undefined]));
  expect([await a.box.rows(), pop.mock.calls]).toMatchObject([[{ state: "waiting" }], []]);

  propsOf(form.root, "Form.Dropdown")[0].onChange("1");
  await eventually(() => expect(errors()).toEqual([undefined, undefined]));
  await form.submit({ "option-0": "1", "option-1": ["1"] });
  expect((await a.decision).updatedInput.answers).toEqual({ "Which colour?": "Blue", "Which toppings?": "Egg" });
});

test("what is cut off or hidden cannot be allowed", async () => {
  const a = await asking({ tool_name: "Write", tool_input: { content: "x".repeat(200_001) } });
  await a.action("Deny");
  expect(a.actions().map(({ title }) => title)).not.toContain("Allow");
  await a.choose("Toggle Details");
  await eventually(() => expect(a.actions().map(({ title }) => title)).not.toContain("Deny"));
  expect([...cached]).toEqual([["shows-detail", "false"]]);
});

test("limits are in the menu and the list", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("SessionStart");
  await agent.hook("Measure", {
    usage: { rateLimits: [{ kind: "five_hour", percentUsed: 42, resetsAt: new Date(Date.now() + 5_400_000) }] },
  });
  expect(propsOf((await open("agent-status", box)).root, "MenuBarExtra.Item").map(({ title }) => title)).toContainEqual(
    expect.stringMatching(/^Claude Code: 42% of the five-hour limit, resets .*at .*\d:\d\d/),
  );
  const list = await open("show-waiting-agents", box);
  expect(sections(list.root, "List").at(-1)).toEqual(["Usage", "Claude Code: 42%"]);
  await list.select("Claude Code: 42%");
  expect(propsOf(list.root, "List.Item").at(-1)).toMatchObject({
    icon: expect.stringMatching(/^data:image\/svg.*Green/),
    accessories: [{ date: new Date((await box.snapshot()).limits[0].resetsAt) }],
  });
  await list.expectDetail(/^Claude Code: 42% of the five-hour limit, resets .*at .*\d:\d\d/);
});

test("Start Agent Session offers recent folders, and opens a terminal on the prompt", async () => {
  const box = sandbox();
  const claude = box.standIn("claude");
  const opened = box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
  await box.serve();
  const folder = join(box.home, "shop");
  mkdirSync(folder);
  await box.agent("a").hook("SessionStart");
  const form = await open("new-agent-session", box);
  expect(JSON.stringify(form.frames[0])).not.toContain('"id":"agent"');
  expect(propsOf(form.root, "Form.Dropdown.Item").map(({ value }) => value)).toEqual(expect.arrayContaining([folder]));
  await form.submit({ prompt: "Fix it" });
  const typed = opened()[0].at(-1);
  expect(typed).not.toContain("Fix it");
  for (let i = 0; i < 2; i++) await box.exec("/bin/sh", ["-c", typed]);
  expect(claude()).toEqual([["--", "Fix it"]]);
  expect(showHUD.mock.calls).toEqual([["Started in a new terminal", expect.anything()]]);
});
