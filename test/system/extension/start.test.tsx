import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { load, propsOf, show } from "../../support/raycast";
import { confirmAlert, showHUD, showToast } from "../../support/raycast-api";
import { eventually, sandbox, writeProfile } from "../../support/sandbox";

async function startCommand() {
  const box = sandbox();
  box.standIn("claude");
  writeProfile(box);
  const opened = box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
  await box.serve();
  const folder = join(box.home, "shop");
  mkdirSync(folder);
  await box.agent("a").hook("SessionStart");
  const Command = load("new-agent-session", box);
  const launch = (args, launchContext = undefined) =>
    show(<Command arguments={{ prompt: "", project: "", agent: "", ...args }} launchContext={launchContext} />);
  return { box, folder, opened, launch };
}

test("arguments start a session, but a prompt or an unknown folder is shown first", async () => {
  const { box, folder, opened, launch } = await startCommand();
  await launch({ project: "Sh", agent: "claude" });
  await eventually(() => expect(showHUD).toHaveBeenCalledTimes(1));
  expect(showToast.mock.calls).toEqual([[{ style: "Animated", title: "Starting…" }]]);
  expect(confirmAlert).not.toHaveBeenCalled();

  confirmAlert.mockResolvedValue(false);
  await launch({ project: box.root, agent: "claude" });
  await launch({ project: "shop", agent: "claude", prompt: "Hello\n\n\nand what an alert would cut off" });
  confirmAlert.mockResolvedValue(true);
  await launch({ project: "shop", agent: "claude", prompt: "Fix it" });
  await eventually(() => expect(showHUD).toHaveBeenCalledTimes(2));
  expect(confirmAlert.mock.calls.map(([{ message }]) => message)).toEqual([`In ${box.root}`, `In ${folder}\n\nFix it`]);
  expect(opened()).toHaveLength(2);
});

test("the form says what did not fit, takes a launch context, and makes a quicklink", async () => {
  const { box, opened, launch } = await startCommand();
  const form = await launch({ prompt: "Fix it", project: "blog", agent: "rm" });
  expect(propsOf(form.root, "Form.Description").map(({ text }) => text)).toEqual([
    'No recent folder is named "blog". Choose one below.',
    '"rm" does not name one installed agent. Choose one below.',
  ]);
  expect(propsOf(form.root, "Form.TextArea")).toMatchObject([{ defaultValue: "Fix it" }]);

  const context = { folder: box.root, agent: "claude" };
  const filled = await launch({}, context);
  const { link } = (await filled.action("Create Quicklink for Project")).quicklink;
  expect(link).toBe(
    `raycast://extensions/beckon/beckon/new-agent-session?context=${encodeURIComponent(JSON.stringify(context))}`,
  );
  await filled.submit({ worktree: true });
  expect(showToast.mock.lastCall[0].title).toBe(`${box.root} is not in a git repository.`);
  expect(opened()).toEqual([]);
});

test("the form offers to set Beckon up, and asks a new user for a folder", async () => {
  const box = sandbox();
  const Command = load("new-agent-session", box);
  expect((await show(<Command />)).actions().map(({ title }) => title)).toEqual(["Set Up Beckon"]);

  await box.serve();
  const form = await show(<Command />);
  expect(propsOf(form.root, "Form.Dropdown").map(({ id }) => id)).toEqual(["agent", "where"]);
  await form.submit();
  const picker = { title: "Project", error: "Choose a folder." };
  await eventually(() => expect(propsOf(form.root, "Form.FilePicker")).toMatchObject([picker]));
});

test("the form starts with a model, and in Plan mode if its agent has one", async () => {
  const { box, opened, launch } = await startCommand();
  const claude = box.standIn("claude");
  box.standIn("codex");
  const form = await launch({});
  const checkboxes = () => propsOf(form.root, "Form.Checkbox").map(({ id }) => id);
  const [{ onChange: chooseAgent }] = propsOf(form.root, "Form.Dropdown");
  chooseAgent("codex");
  await eventually(() => expect(checkboxes()).toEqual(["worktree"]));
  chooseAgent("claude");
  await eventually(() => expect(checkboxes()).toEqual(["plan", "worktree"]));
  await form.submit({ plan: true, model: " opus " });
  await box.exec("/bin/sh", ["-c", opened()[0].at(-1)]);
  expect(claude()).toEqual([["--permission-mode", "plan", "--model", "opus"]]);
});
