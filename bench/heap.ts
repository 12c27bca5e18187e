import { sandbox } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { mb, ratio } from "./report";
import { populate, post, serveProbed, toolCall } from "./rig";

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
