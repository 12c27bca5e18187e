import { pi } from "../../../../companion/agents/pi";
import { FIRST, openDesk, SECOND } from "../../../support/desk";
import { actor } from "./actor";
import { loadExtension } from "./extension";

async function deskAfter(...steps) {
  const desk = await openDesk(pi, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does(...steps);
  return { ...desk, terminal, extension: terminal.own.extension };
}

test("a subagent in the terminal's own process leaves its row alone", async () => {
  const { terminal, rows, pass } = await deskAfter("prompt", "askToRun");
  const subagent = loadExtension(terminal.own.hook, { pid: terminal.pid, sessionId: SECOND, mode: "print" });
  await subagent.emit("session_start");
  await subagent.emit("session_shutdown", { reason: "quit" });
  await pass();
  expect(rows()).toMatchObject([{ agentSessionId: FIRST, state: "waiting" }]);
});

test("a new companion hears of a turn that ended meanwhile, and does not alert for it again", async () => {
  const { terminal, extension, run, rows, alerts, pass } = await deskAfter("prompt");
  for (const meanwhile of [() => terminal.does("finish"), undefined]) {
    await run.restart(meanwhile);
    await extension.greet();
    await pass();
    expect([rows(), alerts()]).toMatchObject([[{ reason: "finished", unseen: true }], ["finished"]]);
  }
});

test("a menu that the user has opened is no wait, and takes no reply", async () => {
  const { extension, rows } = await deskAfter("prompt", "finish", "ask");
  expect(rows()).toMatchObject([{ state: "idle", note: "a menu is open", replyable: false }]);
  expect(() => extension.orders.reply({ conversation: FIRST, text: "Go" })).toThrow("busy");
  expect(extension.pi.sendUserMessage).not.toHaveBeenCalled();
});

test("a fault in the extension never reaches Pi", async () => {
  const { extension } = await deskAfter("prompt");
  await expect(extension.emit("message_end", { message: null })).resolves.toBeUndefined();
});

test("a first prompt is never taken for a file or an option", () => {
  expect(["@a.ts is wrong", "-p"].map(pi.promptArgs)).toEqual([
    ["--", " @a.ts is wrong"],
    ["--", "-p"],
  ]);
});
