import { existsSync } from "node:fs";
import { join } from "node:path";
import { app as claudeApp } from "../../../companion/agents/claude/app";
import { app as codexApp } from "../../../companion/agents/codex/app";
import { processes } from "../../../companion/system/processes";
import { createAutomation } from "../../../companion/terminals/automation";
import { jump } from "../../../companion/terminals/jump";
import { openInTerminal } from "../../../companion/terminals/open";
import { isInView } from "../../../companion/terminals/view";
import { mac } from "../../support/mac";

// No desktop editor or app runs here. test/editor has the real extension, in code-server.

const CURSOR = "/Applications/Cursor.app";
const HELPER = `${CURSOR}/Contents/Frameworks/Cursor Helper.app/Contents/MacOS/Cursor Helper`;
const ID = "0a1b2c3d-0000-4000-8000-00000000000f";
const SHELL = 99;

/** A window that obeys, and lists what it was asked to do. It starts behind another application. */
function editorWindow(described = {}, isRaised = () => false) {
  const view = { isFocused: false, activeTerminal: 7, shownAt: 0, editedAt: 0, growth: 0, grownAt: 0 };
  const usual = { app: "Cursor", pid: 97, terminals: [7, SHELL], folders: [], surfaces: [], root: "/Users/ada/shop" };
  const window = { description: { ...usual, ...described }, view, asked: [], isAlive: true, ask };
  async function ask(request) {
    if (!window.isAlive) return undefined;
    if (request.do !== "look") window.asked.push(request);
    if (request.do === "show-terminal") Object.assign(view, { activeTerminal: request.pid, shownAt: Date.now() });
    view.isFocused ||= request.do === "raise" || isRaised();
    return { ...view };
  }
  return window;
}

const withWindows = (...windows) =>
  createAutomation(
    {},
    () => {},
    () => windows,
  );

/** Makes the agent a child of the application's process, with no terminal. */
function withoutTerminal(m, surface, parent = 97) {
  const table = processes.read([]);
  const { probe } = table;
  table.probe = async (pid) => ({ ...(await probe(pid)), tty: undefined, ...(pid === 100 && { parent }) });
  return { ...m.facts, agentSessionId: ID, surface: { id: surface, label: surface } };
}

describe("an editor's terminal", () => {
  const LANDED = { reached: "pane", confirmed: true, reason: "its terminal in Cursor" };

  test.each([
    ["by opening its root again", "VSCodium", "", [["/Users/ada/shop"]]],
    ["with the application if its root is gone", "VSCodium", '[ -z "$3" ]', [["/Users/ada/shop"], []]],
    ["with the application in Cursor, where a folder may start an agent", "Cursor", "", [[]]],
  ])("is selected, and its window raised %s", async (_, app, open, paths) => {
    const m = mac(HELPER.replaceAll("Cursor", app));
    m.box.standIn("open", open);
    const window = editorWindow({ app }, () => existsSync(join(m.box.root, "open.calls")));
    expect(await jump(m.facts, withWindows(window))).toEqual({ ...LANDED, reason: `its terminal in ${app}` });
    expect(window.asked).toEqual([{ do: "show-terminal", pid: SHELL }]);
    expect(m.opened()).toEqual(paths.map((path) => ["-a", `/Applications/${app}.app`, ...path]));
  });

  test("has been in view since a turn's end only by a sign later than that", async () => {
    const m = mac(HELPER, { tty: "ttys999" });
    const window = editorWindow({ canRaise: true });
    await jump(m.facts, withWindows(window));
    const isInViewSince = (time) => isInView(m.facts, withWindows(window), 120_000, time);
    expect(await isInViewSince(window.view.shownAt - 1)).toBe(true);
    expect(await isInViewSince(window.view.shownAt + 1)).toBe(false);
  });

  test("needs no `open` where the window can raise itself", async () => {
    const m = mac(HELPER);
    expect(await jump(m.facts, withWindows(editorWindow({ canRaise: true })))).toEqual(LANDED);
    expect(m.opened()).toEqual([]);
  });

  test("is asked for in the window that answers, when one from before a reload lists it too", async () => {
    const m = mac(HELPER);
    const closed = Object.assign(editorWindow(), { isAlive: false });
    expect(await jump(m.facts, withWindows(closed, editorWindow({ canRaise: true })))).toEqual(LANDED);
  });

  test("gives way to the application if its window does not answer", async () => {
    const m = mac(HELPER);
    const hung = Object.assign(editorWindow(), { isAlive: false });
    expect(await jump(m.facts, withWindows(hung))).toMatchObject({ reached: "app", obstacle: "Cursor did not answer" });
  });

  test("is not taken for a terminal that was started from it", async () => {
    const m = mac("/Applications/Alacritty.app/Contents/MacOS/alacritty", { above: ["-zsh", HELPER] });
    const window = editorWindow({ pid: 95, terminals: [96] });
    expect((await jump(m.facts, withWindows(window))).reason).toBe("Alacritty");
  });

  test.each([
    ["just shown", () => ({}), true],
    ["shown two minutes ago, with no input since", () => ({ shownAt: Date.now() - 120_000 }), false],
    ["left for a text", () => ({ editedAt: Date.now() + 1 }), false],
    ["in a hidden panel", () => ({ growth: 260 }), false],
    ["behind another terminal", () => ({ activeTerminal: 7 }), false],
    ["in a window at the back", () => ({ isFocused: false }), false],
  ])("%s", async (_, change, inView) => {
    const m = mac(HELPER, { tty: "ttys999" });
    const window = editorWindow({ canRaise: true });
    await jump(m.facts, withWindows(window));
    Object.assign(window.view, change());
    expect(await isInView(m.facts, withWindows(window), 120_000)).toBe(inView);
  });

  test("opens in the window that has the folder, and fails plainly with no window", async () => {
    const blog = editorWindow({ canRaise: true, folders: ["/blog"] });
    const shop = editorWindow({ canRaise: true, folders: ["/shop"] });
    await openInTerminal("run", "editor", withWindows(blog, shop), "/shop/src");
    expect([blog.asked, shop.asked[0]]).toEqual([[], { do: "open-terminal", command: "run" }]);
    await expect(openInTerminal("run", "editor", withWindows())).rejects.toThrow("no editor with Beckon's extension");
  });
});

describe("an editor's panel", () => {
  const described = { canRaise: true, terminals: [], surfaces: ["claude-vscode"] };

  test("shows the conversation in the window that runs it, and does not claim to have seen that", async () => {
    const facts = withoutTerminal(mac(HELPER), "claude-vscode");
    const other = editorWindow({ ...described, pid: 60 });
    const own = editorWindow(described);
    const reason = "its conversation in Cursor (unconfirmed)";
    expect(await jump(facts, withWindows(other, own))).toEqual({ reached: "tab", confirmed: false, reason });
    expect([other.asked, own.asked[0]]).toEqual([
      [],
      { do: "show-conversation", surface: "claude-vscode", conversation: ID },
    ]);
  });

  test.each([
    ["another extension runs it", "sdk", 97, ID],
    ["it only descends from the panel's agent", "claude-vscode", 98, ID],
    ["its id is not one", "claude-vscode", 97, "../new"],
  ])("reaches only the window if %s", async (_, surface, parent, agentSessionId) => {
    const facts = { ...withoutTerminal(mac(HELPER), surface, parent), agentSessionId };
    const window = editorWindow(described);
    expect((await jump(facts, withWindows(window))).reason).toBe("its window in Cursor");
    expect(window.asked).toEqual([{ do: "raise" }]);
  });
});

describe("an agent's app", () => {
  const programOf = (name) => `/Applications/${name}.app/Contents/MacOS/${name}`;
  const env = { CLAUDE_CODE_HOST_SESSION_ID: `local_${ID}` };

  test.each([
    ["Claude", claudeApp, `claude://code/continue?session=local_${ID}`],
    ["Codex", codexApp, `codex://threads/${ID}`],
  ])("%s is given the link that shows the conversation", async (name, app, link) => {
    const m = mac(programOf(name), { env });
    const { terminal, ...facts } = withoutTerminal(m, app.surface);
    const outcome = await jump({ ...facts, process: terminal.process, app }, m.automation);
    expect(outcome).toEqual({ reached: "tab", confirmed: false, reason: `its conversation in ${name} (unconfirmed)` });
    expect(m.opened()).toEqual([["-a", `/Applications/${name}.app`, link]]);
  });

  test.each([
    ["with no id of its own for it", { CLAUDE_CODE_HOST_SESSION_ID: "last" }, withoutTerminal],
    ["for an agent in its terminal", env, (m) => m.facts],
  ])("is only raised %s", async (_, variables, factsOf) => {
    const m = mac(programOf("Claude"), { env: variables });
    expect((await jump({ ...factsOf(m, claudeApp.surface), app: claudeApp }, m.automation)).reached).toBe("app");
    expect(m.opened()).toEqual([["-a", "/Applications/Claude.app"]]);
  });
});
