import { join } from "node:path";
import { sandbox, write } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { mb, ratio } from "./report";
import { populate, post, raycastSandbox, serveProbed, toolCall } from "./rig";

export async function heap() {
  const box = sandbox();
  const { ask } = await serveProbed(box);
  const agents = await populate(box, 20, "busy");
  let turn = 0;

  /** Ten events at a time: a turn with two tools and a dialog, and a session that comes and goes. */
  async function play(events) {
    for (const last = turn + events / 10; turn < last; turn++) {
      const say = (event, payload = {}) => post(box, agents[turn % 20], event, { prompt_id: `${turn}`, ...payload });
      await say("UserPromptSubmit", { prompt: `Task ${turn}` });
      for (const event of ["PreToolUse", "PostToolUse"]) await say(event, toolCall(turn * 2));
      for (const event of ["PreToolUse", "PermissionRequest", "PostToolUse"]) await say(event, toolCall(turn * 2 + 1));
      await say("Stop", { last_assistant_message: `Done ${turn}` });
      for (const event of ["SessionStart", "UserPromptSubmit", "SessionEnd"]) await post(box, { id: `${turn}` }, event);
    }
  }

  // Until each session's bounded history is full.
  await play(30_000);
  const before = await ask("heap");
  await play(100_000);
  const after = await ask("heap");
  return [ratio("Heap after 100,000 more events, against before", after, before, FIGURES.heap, mb)];
}

export async function tasks() {
  const box = raycastSandbox();
  const { ask } = await serveProbed(box);
  const agents = await populate(box, 20, "busy");
  const file = join(box.home, "shop/README.md");
  let task = 0;

  /** Each task runs a command and writes a file, and then its steps and its diff are read. */
  async function play(count) {
    for (const last = task + count; task < last; task++) {
      const agent = agents[task % 20];
      const say = (event, payload = {}) => post(box, agent, event, { prompt_id: `task-${task}`, ...payload });
      const edit = { tool_name: "Write", tool_use_id: `edit-${task}`, tool_input: { file_path: file } };
      await say("UserPromptSubmit", { prompt: `Task ${task}` });
      // The diff's starting point must have been read before the file changes.
      await box.ask("diff", { session: agent.id });
      for (const event of ["PreToolUse", "PostToolUse"]) await say(event, toolCall(task));
      await say("PreToolUse", edit);
      write(file, `A line of task ${task}.\n`.repeat(20));
      await say("PostToolUse", edit);
      await say("Stop", { last_assistant_message: `Done ${task}` });
      expect((await box.ask("diff", { session: agent.id })).files).toMatchObject([{ added: 20 }]);
      expect((await box.ask("show", { session: agent.id })).steps).toHaveLength(2);
    }
  }

  // Until each session's bounded history is full.
  await play(1000);
  const before = await ask("heap");
  await play(10_000);
  const after = await ask("heap");
  return [ratio("Heap after 10,000 more tasks with diffs and steps", after, before, FIGURES.heap, mb)];
}
