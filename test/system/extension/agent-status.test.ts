import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { findOnPath } from "../../../companion/system/run";
import { crowd } from "../../support/crowd";
import { describeWith } from "../../support/needs";
import { open, propsOf, sections } from "../../support/raycast";
import { cached, launchCommand, showHUD } from "../../support/raycast-api";
import { BASH, end, eventually, sandbox, sleep, write } from "../../support/sandbox";

const openMenu = (box, options = {}) => open("agent-status", box, options);
const menu = async (box, options = {}) => (await openMenu(box, options)).root;
const face = async (box, options = {}) => {
  const [item] = propsOf(await menu(box, options), "MenuBarExtra");
  return item && [item.title, item.icon.source];
};

test("it counts the waits and the unseen turns, and lists every session", async () => {
  const box = sandbox();
  await crowd(box);
  expect(await face(box)).toEqual(["2 (1)", "menu-waiting.png"]);
  expect(await face(box, { hideUnseen: true })).toEqual(["2", "menu-waiting.png"]);
  expect(sections(await menu(box), "MenuBarExtra")).toEqual([
    ["Waiting (2)", "older", "newer"],
    ["Idle (1)", "done"],
    ["Running (1)", "busy"],
  ]);
  expect([...cached]).toEqual([]);
});

test("its first frame is the whole menu, and no item has changed when it is opened minutes later", async () => {
  const box = sandbox();
  const { busy } = await crowd(box);
  await busy.hook("Measure", {
    usage: { rateLimits: [{ kind: "five_hour", percentUsed: 1, resetsAt: new Date(Date.now() + 900_000) }] },
  });
  await box.ask("pause", { seconds: 900 });
  const { frames } = await openMenu(box, { launchType: "background" });
  expect(frames).toHaveLength(1);
  expect(JSON.stringify(frames[0])).toMatch(/"older".*"newer".*five-hour limit.*Resume Alerts/);

  const later = jest.spyOn(Date, "now").mockReturnValue(Date.now() + 180_000);
  const opened = await openMenu(box);
  later.mockRestore();
  expect(opened.frames).toEqual(frames);
});

test("a death is in the figures and has a section, also after a restart, until it is marked as seen", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const agent = box.agent("a");
  agent.status("busy");
  await box.expectRows([{ state: "running" }]);
  await end(agent.child);
  await box.expectRows([]);
  await end(companion);
  await box.serve();
  expect(await face(box, { hideAtZero: true })).toEqual(["0 (1)", "menu-unseen.png"]);
  expect(sections(await menu(box), "MenuBarExtra")).toEqual([["Died (1)", "Resume shop"]]);
  await (await openMenu(box)).choose("Mark All as Seen");
  expect(await face(box)).toEqual(["0", "menu-quiet.png"]);
});

test("when the list cannot be launched, it says why", async () => {
  const box = sandbox();
  await box.serve();
  await (await openMenu(box)).choose("Show Waiting Agents");
  expect(showHUD).not.toHaveBeenCalled();
  launchCommand.mockRejectedValueOnce(new Error("That command is disabled."));
  await (await openMenu(box)).choose("Show Waiting Agents");
  expect(showHUD.mock.calls).toEqual([[expect.stringMatching(/^That command is disabled/)]]);
});

test("the icon follows the figures, muted sessions do not count, and it can hide at zero", async () => {
  const box = sandbox();
  const { older, newer, done } = await crowd(box);
  for (const { id } of [older, newer]) await box.ask("mute", { session: id });
  expect(await face(box, { hideAtZero: true })).toEqual(["0 (1)", "menu-unseen.png"]);
  expect(await face(box, { hideAtZero: true, hideUnseen: true })).toBeUndefined();
  await box.ask("markSeen", { session: done.id });
  expect(await face(box)).toEqual(["0", "menu-quiet.png"]);
  expect(await face(box, { hideAtZero: true })).toBeUndefined();
});

test("sessions of one title get items of their own, and a wait's shortcut jumps to it", async () => {
  const box = sandbox();
  await box.serve();
  for (const id of ["a", "b"]) await box.agent(id).hook("PermissionRequest", BASH);
  const items = await openMenu(box);
  expect(sections(items.root, "MenuBarExtra")).toEqual([["Waiting (2)", "shop", "shop (2)"]]);
  await items.press("cmd+2");
  expect(showHUD.mock.calls).toEqual([["Could not reach shop: its terminal is not one that Beckon can raise"]]);
});

test.each([
  ["stopped", (companion) => end(companion), "Beckon is not set up."],
  ["hung", (companion) => companion.kill("SIGSTOP"), "Beckon is not answering."],
])("with the companion %s it says so, and shows neither zero nor the last count", async (_, breakIt, tooltip) => {
  const box = sandbox();
  const { companion } = await crowd(box);
  await face(box);
  await breakIt(companion);
  expect(propsOf(await menu(box, { hideAtZero: true }), "MenuBarExtra")).toMatchObject([
    { title: "?", tooltip, icon: { source: "menu-offline.png", tintColor: "PrimaryText" } },
  ]);
});

test("the companion's problems are in the menu, even one that would be hidden", async () => {
  const box = sandbox({ config: "{" });
  await box.serve();
  const titles = propsOf(await menu(box, { hideAtZero: true }), "MenuBarExtra.Item").map(({ title }) => title);
  expect(titles).toContainEqual(expect.stringContaining("config.json is not valid JSON"));
});

test("alerts can be paused and resumed, and the bar shows the pause even at zero", async () => {
  const box = sandbox();
  await box.serve();
  await (await openMenu(box)).choose("For 15 Minutes");
  expect(((await box.snapshot()).pausedUntil - Date.now()) / 60_000).toBeCloseTo(15, 0);
  expect(await face(box, { hideAtZero: true })).toEqual(["0", "menu-paused.svg"]);
  await (await openMenu(box)).choose("Resume Alerts");
  expect((await box.snapshot()).pausedUntil).toBeUndefined();
});

test("a long section is folded, unless it is the waits", async () => {
  const box = sandbox();
  for (const id of "abcdef") box.agent(id).status("busy");
  for (const id of "uvwxyz") box.agent(id).status("waiting");
  await box.serve();
  await eventually(async () => expect(await box.rows()).toHaveLength(12));
  const root = await menu(box);
  expect(sections(root, "MenuBarExtra").map(([title]) => title)).toEqual(["Waiting (6)", "Running (6)"]);
  expect(propsOf(root, "MenuBarExtra.Submenu").map(({ title }) => title)).toEqual(["2 More Running", "Pause Alerts"]);
});

test("Option and a right click give a row's other actions, and the menu opens the other commands", async () => {
  const box = sandbox();
  const { older, newer, done } = await crowd(box);
  await box.ask("mute", { session: newer.id });
  await (await openMenu(box)).rightClick("done");
  for (const title of [
    "Show older in List",
    "End Snooze for newer",
    "Mark done as Seen",
    "Start Agent Session",
    "Manage Beckon",
  ])
    await (await openMenu(box)).choose(title);
  await box.expectRows([{}, { muted: false }, { unseen: false }, {}]);
  expect(launchCommand.mock.calls.flat().map(({ name, context }) => [name, context])).toEqual([
    ["show-waiting-agents", { session: done.id }],
    ["show-waiting-agents", { session: older.id }],
    ["new-agent-session", undefined],
    ["manage-beckon", undefined],
  ]);
});

describeWith(["pgrep"], "waking the menu bar", () => {
  test("uses the deeplink that it registered, only while Raycast runs and the setting is on", async () => {
    const box = sandbox();
    const opened = box.standIn("open");
    // The real pgrep, kept to the children of this test so that a developer's own Raycast does not count.
    box.standIn("pgrep", `exec ${findOnPath("pgrep")} -P ${process.pid} "$@"`);
    // Raycast 1 gives its commands no PATH, so this is looked up before the menu is opened.
    const sleepProgram = findOnPath("sleep");
    await box.serve();
    await menu(box);
    const wait = (id) => box.agent(id).hook("PermissionRequest", BASH);

    expect(await box.ask("wakeMenuBar")).toEqual({ sent: false });
    // A link, since macOS kills a copy of one of its own programs.
    symlinkSync(sleepProgram, join(box.bin, "Raycast"));
    box.background("Raycast", ["600"]);
    await wait("a");
    const once = [
      ["-g", "-b", "com.raycast.macos", "raycast://extensions/beckon/beckon/agent-status?launchType=background"],
    ];
    await eventually(() => expect(opened()).toEqual(once));

    write(box.paths.config, { menuBar: { wake: false }, alerts: { waiting: false } });
    await sleep(1000);
    await wait("b");
    await sleep(1000);
    expect(opened()).toEqual(once);
  });
});
