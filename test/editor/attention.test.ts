import { join } from "node:path";
import { prepareClaude } from "../live/claude";
import { end, eventually, sandbox, sleep, write, writeProfile } from "../support/sandbox";
import { addCodeServer, startDesktop, startEditor, untilReachable, waitIn } from "./editor";
import { SLOW_MS } from "./window";

// A start of the editor is costly, so one test goes through many situations.
jest.setTimeout(400_000);

const RUN_NODE = { tool: "Bash", input: { command: 'node -e "setTimeout(Date, 500)"' } };

test("the real Claude Code in an editor: quiet in view, counted in the status bar, and resumed there", async () => {
  const box = sandbox({ config: { terminal: "editor", alerts: { graceSeconds: 0, shortTurnSeconds: 0 } } });
  addCodeServer(box);
  write(join(box.home, ".claude/settings.json"), { permissions: { defaultMode: "default" } });
  const { cwd } = await prepareClaude(box, [RUN_NODE, { text: "It ran." }]);
  writeProfile(box);
  const desktop = await startDesktop(box);
  const { dunst } = desktop;
  const companion = await box.serve();
  const openWindow = await startEditor(box, desktop);
  const shop = await openWindow("shop");
  await box.beckon("report", "waiting", "--id", "probe");
  await shop.expectCount("1 waiting");
  await box.beckon("report", "ended", "--id", "probe");
  await shop.expectCount("");
  const expectInView = (session, inView) =>
    eventually(async () => expect((await box.ask("reach", { session, checkView: true })).inView).toBe(inView));

  // A new session opens in a terminal of the editor.
  expect((await box.beckon("new", "claude", cwd)).stdout).toBe("Started in a new terminal.\n");
  await shop.shows(/❯/);
  const { id } = await eventually(async () => {
    const [row] = await box.rows();
    expect(row).toMatchObject({ agent: "claude", reason: "ready" });
    return row;
  }, SLOW_MS);
  await untilReachable(box, id);

  // The jump is a fresh sign that the user is there, however long the start took.
  await box.ask("focus", { session: id });
  await shop.page.keyboard.type("Run the script");
  await shop.shows(/Run\sthe\sscript/);
  // An Enter that follows the text too closely is taken for part of a paste.
  await sleep(500);
  await shop.page.keyboard.press("Enter");
  await shop.shows(/Do\syou\swant\sto\sproceed/);
  await shop.expectCount("1 waiting");
  await expectInView(id, true);

  // A hidden panel is out of view. A click on the count leads back.
  expect((await dunst.history()).filter(([title]) => title.includes("permission"))).toEqual([]);
  await shop.hidePanel();
  await expectInView(id, false);
  await shop.count.click();
  await shop.shows(/Do\syou\swant\sto\sproceed/);
  await expectInView(id, true);

  // So are a terminal beside a text that is being edited, one behind another, and one in a window at the back.
  await shop.run("newText");
  await shop.expectText();
  await expectInView(id, false);
  await shop.run("jumpToWaiting");
  await shop.shows(/Do\syou\swant\sto\sproceed/);
  await expectInView(id, true);
  await desktop.xterm();
  await expectInView(id, false);
  await shop.raise();
  const third = await shop.openTerminal();
  await expectInView(id, false);

  // A turn that ends out of view is unseen until the user goes to its terminal.
  const [{ requests }] = await box.rows();
  await box.ask("answer", { request: requests[0].id, decision: "allow" });
  await shop.expectCount("1 unseen");
  await eventually(async () => expect((await dunst.history()).at(-1)?.[0]).toMatch("Finished"));
  await shop.run("previousTerminal");
  await shop.shows(/It\sran/);
  await shop.expectCount("");

  // An ended session is resumed in the editor.
  await shop.page.keyboard.type("/exit");
  await sleep(500);
  await shop.page.keyboard.press("Enter");
  await box.expectRows([]);
  await box.ask("focus", { session: await waitIn(box, third) });
  await shop.expectShell(third);
  await box.ask("open", { session: id });
  await shop.shows(/It\sran/);

  // The terminal that Beckon opened outlasts a reload.
  await shop.reload();
  await eventually(async () => {
    expect(await box.ask("focus", { session: id })).toMatchObject({ reached: "pane", confirmed: true });
    expect(await shop.screen()).toMatch(/It\sran/);
  }, SLOW_MS);

  // The count goes while the companion is hung or gone, and nothing else shows.
  await shop.expectCount("1 waiting");
  companion.kill("SIGSTOP");
  await shop.expectCount("").finally(() => companion.kill("SIGCONT"));
  await shop.expectCount("1 waiting");
  await end(companion);
  await shop.expectCount("");
  await shop.openTerminal();
  await box.serve();
  await shop.expectCount("1 waiting");
  expect(await shop.page.locator(".notification-toast", { hasText: /beckon/i }).count()).toBe(0);
});
