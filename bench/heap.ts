import { rmSync } from "node:fs";
import { join } from "node:path";
import { eventually, sandbox, write } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { mb, ratio } from "./report";
import { makeRepository, post, serveProbed, toolCall } from "./rig";

/** Enough to fill the bounded history of each of 20 sessions, which holds 256 calls. A round makes two. */
const WARM_UP_ROUNDS = 3000;
const ROUNDS = 10_000;

/** Has each session play its rounds, all at once. */
async function growth(what, sessions, playRound) {
  const box = sandbox();
  const { ask } = await serveProbed(box);
  const agents = sessions(box).map((cwd, i) => {
    const { pid } = box.background("sleep", ["infinity"]);
    return { id: `claude:session-${i}`, pid, cwd };
  });
  let round = 0;

  async function heapAfter(count) {
    const last = round + count;
    async function play(agent) {
      while (round < last) await playRound(box, agent, round++);
    }
    await Promise.all(agents.map(play));
    await box.expectRows(agents.map(() => ({ reason: "finished" })));
    return ask("heap");
  }

  const before = await heapAfter(WARM_UP_ROUNDS);
  return [ratio(what, await heapAfter(ROUNDS), before, FIGURES.heap, mb)];
}

/** Ten events: a turn with two tools and a dialog, and a session that comes and goes. */
async function playEvents(box, agent, round) {
  const say = (event, payload = {}) => post(box, agent, event, { prompt_id: `${round}`, ...payload });
  await say("UserPromptSubmit", { prompt: `Task ${round}` });
  for (const event of ["PreToolUse", "PostToolUse"]) await say(event, toolCall(round * 2));
  for (const event of ["PreToolUse", "PermissionRequest", "PostToolUse"]) await say(event, toolCall(round * 2 + 1));
  await say("Stop", { last_assistant_message: `Done ${round}` });
  const visitor = { id: `${round}`, cwd: agent.cwd };
  for (const event of ["SessionStart", "UserPromptSubmit", "SessionEnd"]) await post(box, visitor, event);
}

/** A task that runs a command and writes a file. Then its steps and its diff are read. */
async function playTask(box, agent, round) {
  const say = (event, payload = {}) => post(box, agent, event, { prompt_id: `${round}`, ...payload });
  const ask = (method) => box.ask(method, { session: agent.id });
  const file = join(agent.cwd, `task-${round}.md`);
  const edit = { tool_name: "Write", tool_use_id: `edit-${round}`, tool_input: { file_path: file } };
  await say("UserPromptSubmit", { prompt: `Task ${round}` });
  for (const event of ["PreToolUse", "PostToolUse"]) await say(event, toolCall(round));
  await say("PreToolUse", edit);
  // This waits until the task's starting point has been read.
  expect(await ask("diff")).toMatchObject({ basis: "task", files: [] });
  write(file, `A line of task ${round}.\n`.repeat(20));
  await say("PostToolUse", edit);
  await say("Stop", { last_assistant_message: `Done ${round}` });
  await eventually(async () => expect((await ask("show")).session.reason).toBe("finished"));
  expect((await ask("diff")).files).toMatchObject([{ added: 20 }]);
  expect((await ask("show")).steps).toHaveLength(2);
  rmSync(file);
}

const SESSIONS = Array.from({ length: 20 }, (_, i) => `project-${i}`);

/** With no folder, a session has no diff to read. */
const noFolders = () => SESSIONS.map(() => null);
const repositories = (box) => SESSIONS.map((name) => makeRepository(box, name));

export const heap = () => growth("Heap after 100,000 more events, against before", noFolders, playEvents);

export const tasks = () => growth("Heap after 10,000 more tasks with diffs and steps", repositories, playTask);
