import { mkdirSync } from "node:fs";
import { connect, createServer } from "node:net";
import { join } from "node:path";
import { pipeline } from "node:stream";
import { crowd } from "../../support/crowd";
import { open } from "../../support/raycast";
import { showHUD } from "../../support/raycast-api";
import { eventually, onCleanup, sandbox } from "../../support/sandbox";

/** A Beckon folder for the commands, whose socket counts connections and passes them on to the companion. */
function counted(box) {
  const home = join(box.root, "counted");
  const sockets = [];
  mkdirSync(home);
  const server = createServer((socket) => {
    sockets.push(socket);
    pipeline(socket, connect(box.paths.socket), socket, () => {});
  }).listen(join(home, "beckon.sock"));
  onCleanup(() => server.close());
  const expectAllClosed = () => eventually(() => expect(sockets.filter(({ closed }) => !closed)).toHaveLength(0));
  return { home, sockets, expectAllClosed };
}

test("the list, its details and its actions share one connection, and the next one when that is lost", async () => {
  const box = sandbox();
  await crowd(box);
  const { home, sockets, expectAllClosed } = counted(box);
  const list = await open("show-waiting-agents", box, { home });
  await list.choose("For 15 Minutes");
  await list.choose("End Snooze");
  await list.select("done");
  await list.choose("Mark as Seen");
  await box.expectRows([{}, {}, { unseen: false }, {}]);
  expect(sockets).toHaveLength(1);

  sockets[0].destroy();
  await eventually(() => expect(sockets).toHaveLength(2));
  await list.select("older");
  await list.choose("For 15 Minutes");
  await list.action("End Snooze");
  await list.choose("Jump to Session");
  expect([showHUD.mock.calls.length, sockets.length]).toEqual([1, 2]);
  await expectAllClosed();
});

test("an action that outlives its view still gets its reply", async () => {
  const box = sandbox();
  await crowd(box);
  const list = await open("show-waiting-agents", box);
  const jumping = (await list.action("Jump to Session")).onAction();
  list.unload();
  await jumping;
  expect(showHUD.mock.calls).toEqual([[expect.stringMatching(/^Could not reach older/)]]);
});

test("the start form loads and starts over one connection", async () => {
  const box = sandbox();
  box.standIn("claude");
  box.standIn(process.platform === "darwin" ? "osascript" : "x-terminal-emulator");
  await box.serve();
  const { home, sockets, expectAllClosed } = counted(box);
  const form = await open("new-agent-session", box, { home });
  await form.submit({ other: [box.home] });
  expect(showHUD.mock.calls).toMatchObject([["Started in a new terminal", {}]]);
  expect(sockets).toHaveLength(1);
  await expectAllClosed();
});
