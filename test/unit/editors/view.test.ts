import { utimesSync } from "node:fs";
import { join } from "node:path";
import * as vscode from "vscode";
import { isLookingAt } from "../../../companion/editors/attention";
import { carryOut } from "../../../companion/editors/inside/requests";
import { followView } from "../../../companion/editors/inside/view";
import { sandbox, write } from "../../support/sandbox";

jest.mock(
  "vscode",
  () => ({ window: {}, commands: {}, TextEditorSelectionChangeKind: {}, TabInputTerminal: class {} }),
  { virtual: true },
);

beforeEach(() => jest.useFakeTimers());
afterEach(() => jest.useRealTimers());

/** A window that has just started, in which the test fires the editor's events. */
function startWindow() {
  const tabs = { size: 400 };
  const fire = {};
  Object.assign(vscode.commands, { executeCommand: async () => ({ groups: [tabs] }) });
  Object.assign(vscode.window, {
    state: { focused: true },
    activeTerminal: undefined,
    onDidChangeActiveTerminal: (listener) => (fire.active = listener),
    onDidCloseTerminal: (listener) => (fire.closed = listener),
    onDidChangeTextEditorSelection() {},
    tabGroups: { activeTabGroup: {}, onDidChangeTabs() {}, onDidChangeTabGroups() {} },
  });
  const view = followView({ activePid: () => vscode.window.activeTerminal?.pid }, []);
  return {
    tabs,
    activate: (terminal) => fire.active((vscode.window.activeTerminal = terminal)),
    close: (terminal) => fire.closed(Object.assign(terminal, { exitStatus: {} })),
    isInView: async ({ pid }, tty = undefined) => isLookingAt(pid, tty, await view.read()),
  };
}

test("the terminals that a reload restores are not in view until the user goes to one", async () => {
  const window = startWindow();
  const first = { pid: 1 };
  const second = {};
  window.activate(first);
  expect(await window.isInView(first)).toBe(false);
  window.activate(second);
  second.pid = 2;
  expect(await window.isInView(second)).toBe(false);
  window.activate(first);
  expect(await window.isInView(first)).toBe(true);
});

test.each(["before", "after"])("a terminal is not in view for replacing one whose exit is told %s", async (when) => {
  const window = startWindow();
  const agents = { pid: 1 };
  const exiting = { pid: 2 };
  window.activate(agents);
  window.activate(exiting);
  if (when === "before") window.close(exiting);
  window.activate(agents);
  if (when === "after") window.close(exiting);
  expect(await window.isInView(agents)).toBe(false);
});

test("growth of the tabs ends the view until the user types, and further growth ends it again", async () => {
  const tty = join(sandbox().root, "tty");
  write(tty, "");
  async function inputAfter(ms) {
    await jest.advanceTimersByTimeAsync(ms);
    utimesSync(tty, new Date(), new Date());
  }
  const window = startWindow();
  const terminal = { pid: 1 };
  window.activate(terminal);
  await inputAfter(5000);
  window.tabs.size += 100;
  expect(await window.isInView(terminal, tty)).toBe(false);
  // Input this soon may be a focus report.
  await inputAfter(100);
  expect(await window.isInView(terminal, tty)).toBe(false);
  await inputAfter(5000);
  expect(await window.isInView(terminal, tty)).toBe(true);
  window.tabs.size += 100;
  expect(await window.isInView(terminal, tty)).toBe(false);
});

test("an agent's terminal is created hidden, so that Python's extensions leave it alone, and then shown", async () => {
  const terminal = { sendText: jest.fn(), show: jest.fn() };
  vscode.window.createTerminal = jest.fn(() => terminal);
  await carryOut({ do: "open-terminal", command: "claude" });
  expect(vscode.window.createTerminal).toHaveBeenCalledWith({ hideFromUser: true });
  expect(terminal.show).toHaveBeenCalled();
});
