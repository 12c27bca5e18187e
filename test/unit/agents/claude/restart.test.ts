import { mkdirSync, writeFileSync } from "node:fs";
import { dirname, join } from "node:path";
import { claude } from "../../../../companion/agents/claude";
import { defaultFolder } from "../../../../companion/agents/claude/install";
import { recoverEndedTitles } from "../../../../companion/feed/ended-titles";
import { FIRST, openDesk } from "../../../support/desk";
import { actor } from "./actor";
import { pidFileOf } from "./replay";

function writeTranscript(...messages) {
  const file = join(defaultFolder(), "projects/shop", `${FIRST}.jsonl`);
  mkdirSync(dirname(file), { recursive: true });
  writeFileSync(file, messages.map((message) => `${JSON.stringify({ type: message.role, message })}\n`).join(""));
  return file;
}

const PROMPT = { role: "user", content: "Paint the shed" };
const REPLY = { role: "assistant", content: "Painted.", stop_reason: "end_turn" };

async function deskAfter(...steps) {
  const desk = await openDesk(claude, actor);
  const terminal = await desk.launch(FIRST);
  await terminal.does(...steps);
  return { ...desk, terminal, own: terminal.own };
}

describe("a team's lead, whose pid file stays busy,", () => {
  function writeTeam({ world, pid }, isActive) {
    const members = [
      { name: "team-lead", backendType: "in-process" },
      { name: "scout", backendType: "tmux", isActive },
    ];
    world.files.write(join(defaultFolder(), "teams/a/config.json"), { leadProcess: { pid }, members });
  }

  test.each([
    ["has finished if its team did meanwhile", false, [PROMPT, REPLY], { reason: "finished", reply: "Painted." }],
    ["is running while a teammate works", undefined, [PROMPT, REPLY], { state: "running" }],
    ["is running while it works itself", false, [PROMPT, REPLY, PROMPT], { state: "running" }],
  ])("%s", async (_, isActive, messages, row) => {
    const { own, run, rows, pass } = await deskAfter("prompt");
    await run.restart(() => {
      writeTeam(own, isActive);
      writeTranscript(...messages);
    });
    await pass();
    expect(rows()).toMatchObject([row]);
  });

  test("stays at rest, with no second alert", async () => {
    const { own, run, rows, alerts, pass } = await deskAfter("prompt");
    writeTeam(own, false);
    await own.hook(
      "Stop",
      { session_id: FIRST, background_tasks: [{ type: "teammate" }] },
      { CLAUDE_PID: `${own.pid}` },
    );
    await pass();
    await run.restart();
    await pass();
    expect([rows(), alerts()]).toMatchObject([[{ reason: "finished", unseen: true }], ["finished"]]);
  });
});

test("a menu that is open across a restart leaves the last turn finished and unseen", async () => {
  const { own, run, rows, pass } = await deskAfter("prompt");
  const promptedAt = own.now() - 1000;
  await actor.finish(own);
  await pass();
  const write = (status, waitingFor = undefined) =>
    own.world.files.write(pidFileOf(own.pid), {
      pid: own.pid,
      sessionId: FIRST,
      status,
      waitingFor,
      statusUpdatedAt: own.now(),
      promptedAt,
    });
  write("waiting", "dialog open");
  await pass();
  await run.restart();
  await pass();
  write("idle");
  await pass();
  expect(rows()).toMatchObject([{ reason: "finished", unseen: true }]);
});

test("an ended session gets a title back from its transcript", async () => {
  const { terminal, own, run, pass } = await deskAfter("prompt");
  const stop = { session_id: FIRST, transcript_path: writeTranscript(PROMPT, REPLY) };
  await own.hook("Stop", stop, { CLAUDE_PID: `${own.pid}` });
  await terminal.does("quit");
  await run.restart();
  void recoverEndedTitles(run.feed);
  await pass();
  expect(run.feed.all.ended()).toMatchObject([{ title: "Paint the shed" }]);
});

test("a turn that it starts by itself leaves an unread reply unseen, and has an alert only if that had none", async () => {
  const { terminal, own, run, rows, alerts } = await deskAfter("prompt", "finish");
  async function wake() {
    own.turn++;
    const notice = { session_id: FIRST, prompt_id: `${own.pid}.${own.turn}`, prompt: "<task-notification>" };
    await own.hook("UserPromptSubmit", notice, { CLAUDE_PID: `${own.pid}` });
  }
  await wake();
  expect([rows(), run.bannersUp()]).toMatchObject([[{ state: "running", unseen: true }], 1]);
  await terminal.does("finish");
  expect([alerts(), run.bannersUp()]).toEqual([["finished"], 1]);

  await run.ask("markSeen", { session: rows()[0].id });
  await wake();
  await terminal.does("finish");
  expect(alerts()).toEqual(["finished", "finished"]);
});
