import { shellCommand } from "../../shared/text";
import { eventually, sandbox } from "../support/sandbox";
import { tmuxServer } from "../support/tmux";
import { addCodeServer, startDesktop, startEditor, waitIn } from "./editor";
import { SLOW_MS } from "./window";

// A start of the editor is costly, so one test goes through many situations.
jest.setTimeout(400_000);

const LANDED = { reached: "pane", confirmed: true, reason: "its terminal in code-server" };

test("a jump lands on the agent's own terminal, and the way back on what was left", async () => {
  const box = sandbox();
  addCodeServer(box);
  expect((await box.beckon("setup", "--yes", "--no-service")).code).toBe(0);
  const desktop = await startDesktop(box);
  await box.serve();
  const openWindow = await startEditor(box, desktop);
  const shop = await openWindow("shop");
  const focus = (session) => box.ask("focus", { session });

  // Among several.
  const first = await shop.openTerminal();
  const second = await shop.openTerminal();
  const third = await shop.openTerminal();
  const inSecond = await waitIn(box, second);
  const inThird = await waitIn(box, third);
  expect(await focus(inSecond)).toEqual(LANDED);
  await shop.expectShell(second);
  expect((await box.beckon("back")).stdout).toBe("Jumped back to your terminal in code-server\n");
  await shop.expectShell(third);

  // In a split.
  const beside = await shop.openTerminal("splitTerminal");
  const inSplit = await waitIn(box, beside);
  expect(await focus(inThird)).toEqual(LANDED);
  await shop.expectShell(third);
  expect(await focus(inSplit)).toEqual(LANDED);
  await shop.expectShell(beside);

  // With the panel hidden, to the terminal that was active and to another.
  for (const [session, pid] of [
    [inSplit, beside],
    [inSecond, second],
  ]) {
    await shop.hidePanel();
    expect(await focus(session)).toEqual(LANDED);
    await shop.expectShell(pid);
  }

  // In the editor area, behind a text.
  const inTab = await shop.openTerminal("terminalInTab");
  const inEditorArea = await waitIn(box, inTab);
  await shop.run("newText");
  await shop.expectText();
  await shop.page.keyboard.type("notes");
  expect(await focus(inEditorArea)).toEqual(LANDED);
  await shop.expectShell(inTab);

  // From a text, and back to it.
  await shop.run("newText");
  await shop.expectText();
  await shop.page.keyboard.type("notes");
  expect(await focus(inSecond)).toEqual(LANDED);
  await shop.expectShell(second);
  expect((await box.ask("back")).reason).toBe("your tab in code-server");
  await shop.expectText();

  // In the editor area, under a maximized panel.
  await focus(inSecond);
  await shop.run("maximizePanel");
  await shop.page.waitForSelector(".part.editor", { state: "hidden" });
  expect(await focus(inEditorArea)).toEqual(LANDED);
  await shop.expectShell(inTab);

  // With tmux inside.
  const server = tmuxServer(box, "tmux");
  await server.pane(["new-session", "-s", "main"], "echo at the start; exec sleep 600");
  const pane = await server.pane(["new-window", "-t", "main"], "echo in the pane; exec sleep 600");
  await focus(await waitIn(box, first));
  await shop.expectShell(first);
  await shop.type(shellCommand(...server.attachCommand("main")));
  await shop.shows("at the start");
  const inTmux = await waitIn(box, pane.pid);
  await focus(inSecond);
  expect(await focus(inTmux)).toEqual({ ...LANDED, reason: "tmux pane main:1.0 in its terminal in code-server" });
  await shop.shows("in the pane");

  // After a reload, which lists the terminals again one by one.
  await shop.reload();
  await eventually(async () => {
    expect(await focus(inThird)).toEqual(LANDED);
    expect(await shop.shell()).toBe(third);
  }, SLOW_MS);

  // In the right one of two windows. Nothing can raise a browser's window, and the jump says so.
  const blog = await openWindow("blog");
  const left = await blog.openTerminal();
  const inBlog = await waitIn(box, left);
  const other = await blog.openTerminal();
  expect(await focus(inSecond)).toMatchObject({ confirmed: false, obstacle: "its window did not come to the front" });
  expect(await blog.shell()).toBe(other);
  await shop.raise();
  await shop.expectShell(second);
  await focus(inBlog);
  expect(await shop.shell()).toBe(second);
  await blog.raise();
  await blog.expectShell(left);
});
