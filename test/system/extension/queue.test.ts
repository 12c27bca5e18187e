import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { crowd } from "../../support/crowd";
import { all, open, propsOf, sections } from "../../support/raycast";
import { Clipboard, showHUD } from "../../support/raycast-api";
import { end, eventually, sandbox } from "../../support/sandbox";

const itemOf = ({ root }, type, title) => propsOf(root, type).find((item) => item.title === title);

test("a snoozed wait is marked in the list and the menu, and is not counted until its snooze is ended", async () => {
  const box = sandbox();
  await crowd(box);
  const list = await open("show-waiting-agents", box);
  await list.choose("For 15 Minutes");
  expect(((await box.rows())[0].snoozedUntil - Date.now()) / 60_000).toBeCloseTo(15, 0);
  await eventually(() => expect(itemOf(list, "List.Item", "older").accessories[0].tag).toBe("Snoozed"));
  const menu = await open("agent-status", box);
  expect(propsOf(menu.root, "MenuBarExtra")[0].title).toBe("1 (1)");
  expect(itemOf(menu, "MenuBarExtra.Item", "older").subtitle).toMatch(/snoozed until .*\d:\d\d/);
  await list.choose("End Snooze");
  expect((await box.rows())[0].snoozedUntil).toBeUndefined();
});

test.each(["show-waiting-agents", "agent-status"])("%s marks all as seen", async (command) => {
  const box = sandbox();
  const { busy } = await crowd(box);
  await busy.hook("Stop", { last_assistant_message: "Done." });
  await box.expectRows([{}, {}, { unseen: true }, { unseen: true }]);
  await (await open(command, box, { launchContext: { session: busy.id } })).choose("Mark All as Seen");
  await box.expectRows([{}, {}, { unseen: false }, { unseen: false }]);
});

test("sessions that ended are listed, only a death is counted, and they can be resumed from the list and the menu", async () => {
  const box = sandbox();
  const opened = box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
  mkdirSync(join(box.home, "shop"));
  const { busy, done } = await crowd(box);
  await done.hook("SessionEnd", { reason: "prompt_input_exit" });
  await end(done.child);
  busy.status("busy");
  await end(busy.child);
  await eventually(async () => expect((await box.snapshot()).ended).toHaveLength(2));

  const list = await open("show-waiting-agents", box);
  expect(sections(list.root, "List").at(-1)).toEqual(["Recently Ended", "busy", "done"]);
  await list.select("done");
  await list.expectDetail("## Exited, its last turn unseen");
  const [{ content }] = propsOf(list.root, "Action.CopyToClipboard");
  expect(content).toMatch(/claude --resume done$/);
  expect(list.actions().slice(0, 2)).toMatchObject([{ title: "Resume" }, { title: "Toggle Details" }]);
  await list.choose("Resume");

  const menu = await open("agent-status", box);
  expect(propsOf(menu.root, "MenuBarExtra")[0].title).toBe("2 (1)");
  expect(all(menu.root, "MenuBarExtra.Submenu")[0].props.title).toBe("Recently Ended");
  expect(itemOf(menu, "MenuBarExtra.Item", "Resume busy").subtitle).toMatch(
    /^shop · Died in the middle of a turn · .*\d:\d\d/,
  );
  await menu.choose("Resume busy");
  // On macOS, a script with no argument only asks what is in front.
  const commands = opened()
    .map((args) => args.at(-1))
    .filter((last) => last !== "--");
  expect(commands).toEqual(["done", "busy"].map((id) => expect.stringContaining(`--resume ${id}`)));
  expect(showHUD).toHaveBeenLastCalledWith("Resuming busy in a new terminal");
  await (await open("agent-status", box)).choose("Copy Resume Command for done");
  expect(Clipboard.copy.mock.calls).toEqual([[content]]);
});
