import { eventually } from "../support/sandbox";

/** An editor on a busy machine can take this long to start. */
export const SLOW_MS = 90_000;

/** What the tests do in a window. Each gets a key, since the palette is slow and takes the keyboard. */
const COMMANDS = {
  newTerminal: "workbench.action.terminal.new",
  splitTerminal: "workbench.action.terminal.split",
  terminalInTab: "workbench.action.createTerminalEditor",
  hidePanel: "workbench.action.closePanel",
  maximizePanel: "workbench.action.toggleMaximizedPanel",
  previousTerminal: "workbench.action.terminal.focusPrevious",
  hideSideBar: "workbench.action.closeSidebar",
  newText: "workbench.action.files.newUntitledFile",
  reload: "workbench.action.reloadWindow",
  jumpToWaiting: "beckon.next",
  jumpBack: "beckon.back",
};
const letterOf = (name) => String.fromCharCode("a".charCodeAt(0) + Object.keys(COMMANDS).indexOf(name));

export const KEYBINDINGS = Object.entries(COMMANDS).map(([name, command]) => ({
  key: `ctrl+alt+shift+${letterOf(name)}`,
  command,
  when: "terminalProcessSupported",
}));

/** One window, as a person uses it. All that it reads comes from the page, and nothing from Beckon's extension. */
export async function driveWindow(page, xdotool) {
  page.setDefaultTimeout(SLOW_MS);
  await useRealFocus(page);
  const run = (name) => page.keyboard.press(`Control+Alt+Shift+${letterOf(name)}`);
  const sideBar = await page.waitForSelector(".monaco-workbench .explorer-folders-view");
  // A window ignores its keys for a while. Pressing this one twice does no harm.
  await eventually(async () => {
    await run("hideSideBar");
    expect(await sideBar.isVisible()).toBe(false);
  }, SLOW_MS);
  const id = await xdotool("getactivewindow");
  const shells = new Set();

  /** The text of the terminal that has the keyboard. A hidden terminal cannot have it. */
  const screen = () =>
    page.evaluate(() => document.activeElement?.closest(".xterm")?.querySelector(".xterm-rows")?.innerText ?? "");
  const shell = async () => Number(/shell-(\d+)>/.exec(await screen())?.[1]) || undefined;
  const count = page.locator('[id="beckon.beckon.count"]');

  return {
    page,
    run,
    screen,
    shell,
    count,
    shows: (text) => eventually(async () => expect(await screen()).toMatch(text), SLOW_MS),
    expectShell: (pid) => eventually(async () => expect(await shell()).toBe(pid)),
    expectCount: (text) =>
      eventually(async () => expect((await count.allInnerTexts()).join().trim()).toBe(text), SLOW_MS),
    expectText: () => page.waitForFunction(() => document.activeElement?.closest(".editor-instance .monaco-editor")),

    /** Returns the pid of the new terminal's shell. */
    async openTerminal(how = "newTerminal") {
      await run(how);
      const pid = await eventually(async () => {
        const found = await shell();
        expect(found && !shells.has(found)).toBe(true);
        return found;
      }, SLOW_MS);
      shells.add(pid);
      return pid;
    },

    async type(line) {
      await page.keyboard.type(line);
      await page.keyboard.press("Enter");
    },

    async hidePanel() {
      await run("hidePanel");
      await page.waitForSelector(".part.panel .xterm", { state: "hidden" });
    },

    async raise() {
      await xdotool("windowactivate", "--sync", id);
      await page.waitForFunction(() => document.hasFocus());
    },

    async reload() {
      await Promise.all([page.waitForEvent("load"), run("reload")]);
      await page.waitForSelector(".monaco-workbench .part.statusbar");
    },
  };
}

/** Playwright makes every page believe that it has the focus, and does so again at each load. */
async function useRealFocus(page) {
  const session = await page.context().newCDPSession(page);
  async function undo() {
    for (const enabled of [true, false]) await session.send("Emulation.setFocusEmulationEnabled", { enabled });
  }
  page.on("domcontentloaded", () => undo().catch(() => {}));
  await undo();
}
