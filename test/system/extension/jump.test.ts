import { describeWith } from "../../support/needs";
import { load, open } from "../../support/raycast";
import { Clipboard, showHUD } from "../../support/raycast-api";
import { sandbox } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

const pressHotkey = (box) => load("jump-to-waiting-agent", box)();

test("the hotkey says when Beckon is not set up, and when nobody waits", async () => {
  const box = sandbox();
  await pressHotkey(box);
  await box.serve();
  await pressHotkey(box);
  expect(showHUD.mock.calls).toEqual([["Beckon is not set up. Set it up in Manage Beckon."], ["Nobody is waiting"]]);
});

describeWith(["tmux"], "jumping from Raycast", () => {
  async function waitInTmux() {
    const box = sandbox();
    const server = tmuxServer(box);
    await server.pane(["new-session", "-s", "home"]);
    const pane = await server.pane(["new-session", "-s", "work"]);
    box.agent("a", { pid: pane.pid }).status("waiting");
    await box.serve();
    return { box, server, pane };
  }

  test.each([
    ["the hotkey", pressHotkey],
    ["the menu", async (box) => (await open("agent-status", box)).choose("shop")],
    ["the list", async (box) => (await open("show-waiting-agents", box)).choose("Jump to Session")],
  ])("%s lands on the pane, and says where", async (_, jump) => {
    const { box, server, pane } = await waitInTmux();
    const client = await server.attach("home");
    await jump(box);
    expect(await client.view()).toBe(`work ${pane.id}`);
    expect(showHUD.mock.calls).toEqual([[expect.stringMatching(/^Jumped to shop: tmux pane work:0\.0/)]]);
  });

  test("the AI tool lands on the pane too", async () => {
    const { box, server, pane } = await waitInTmux();
    const client = await server.attach("home");
    expect(await load("tools/jump-to-session", box)({})).toMatch(/^shop: .* to the session's pane\.$/);
    expect(await client.view()).toBe(`work ${pane.id}`);
  });

  test("Jump Back returns to the pane before the jump, and then says that there is nowhere to go", async () => {
    const { box, server } = await waitInTmux();
    const client = await server.attach("home");
    await pressHotkey(box);
    await load("jump-back", box)();
    expect(await client.view()).toMatch(/^home /);
    await load("jump-back", box)();
    expect(showHUD.mock.calls.slice(1)).toEqual([
      ["Jumped back to tmux pane home:0.0"],
      ["Could not jump back: there has been no jump to go back from"],
    ]);
  });

  test("Open in Terminal is offered for a detached session, and runs the command that attaches", async () => {
    const { box, pane } = await waitInTmux();
    const opened = box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
    const list = await open("show-waiting-agents", box);
    await list.action("Open in Terminal");
    // It arrives late, and must not take Cmd-Enter from the action that had it.
    expect(list.actions()[1].title).toBe("Toggle Details");
    await list.choose("Open in Terminal");
    expect(opened().map((args) => args.at(-1))).toEqual([expect.stringContaining(`attach -t ${pane.id}`)]);
  });

  test("for a detached session, the command that attaches is copied", async () => {
    const { box, server, pane } = await waitInTmux();
    await pressHotkey(box);
    expect(Clipboard.copy.mock.calls).toEqual([[`tmux -S '${server.socket}' attach -t ${pane.id}`]]);
    expect(showHUD.mock.calls).toEqual([
      [expect.stringContaining("attached to tmux pane work:0.0. Copied the command")],
    ]);
  });
});
