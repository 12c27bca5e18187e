import assert from "node:assert/strict";
import { appendFileSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { BASH, BECKON, eventually } from "./sandbox";

export { PLAN, QUESTIONS, RULE } from "./calls";

/** The command that reaches a sandbox as SSH would reach another machine. */
export const relayOf = ({ env }) => ["env", ...Object.entries(env).map((pair) => pair.join("=")), BECKON, "relay"];

/** A companion with two waits, an unseen turn and a turn in progress. Each session's title is its name. */
export async function crowd(box) {
  const companion = await box.serve();
  const agents = {};
  for (const name of ["busy", "done", "older", "newer"]) {
    agents[name] = box.agent(name);
    await agents[name].hook("UserPromptSubmit", { prompt: name });
  }
  await agents.older.hook("PreToolUse", { ...BASH, tool_use_id: "1" });
  await agents.older.hook("PermissionRequest", BASH);
  await agents.newer.hook("PermissionRequest", { tool_name: "Write", tool_input: { file_path: "/srv/notes.md" } });
  await agents.done.hook("Stop", { last_assistant_message: "All tests pass." });
  await box.expectRows([{ title: "older" }, { title: "newer" }, { unseen: true }, { state: "running" }]);
  return { companion, ...agents, allowOlder: () => agents.older.hook("PostToolUse", { ...BASH, tool_use_id: "1" }) };
}

/** A Claude Code session at a terminal, whose requests are held. */
export function attended(box, id = "a") {
  const agent = box.agent(id, { env: { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" } });
  const answerable = async () =>
    (await box.rows()).flatMap(({ requests }) => requests).filter((each) => each.answerable);

  /** Resolves once it can be answered. `decision` is what its hook then prints, or undefined for no opinion. */
  async function asks(payload = BASH) {
    const before = (await answerable()).map(({ id }) => id);
    const hook = agent.hook("PermissionRequest", payload);
    const { id } = await eventually(async () => {
      const fresh = (await answerable()).filter((each) => !before.includes(each.id));
      expect(fresh).toHaveLength(1);
      return fresh[0];
    });
    const decision = hook.then(({ code, stdout, stderr }) => {
      // Not with `expect`: a hook that nobody awaits may end after its test.
      assert.deepEqual([code, stderr], [0, ""]);
      return stdout ? JSON.parse(stdout).hookSpecificOutput.decision : undefined;
    });
    return { id, decision };
  }

  function record(line) {
    const folder = join(box.home, ".claude/projects/shop");
    mkdirSync(folder, { recursive: true });
    appendFileSync(join(folder, `${id}.jsonl`), `${JSON.stringify(line)}\n`);
  }

  /** As `asks`, with the call in a transcript. `settle` records its end, and whether the hook's answer brought that. */
  async function asksOnRecord(payload = BASH, callId = "call-1") {
    const block = { type: "tool_use", id: callId, name: payload.tool_name, input: payload.tool_input };
    record({ type: "assistant", message: { content: [block] } });
    await agent.hook("PreToolUse", { ...payload, tool_use_id: callId });

    function settle({ byHook, hasFailed = false }) {
      if (byHook) record({ attachment: { type: "hook_permission_decision", toolUseID: callId } });
      record({
        type: "user",
        message: { content: [{ type: "tool_result", tool_use_id: callId, is_error: hasFailed }] },
      });
    }
    return { ...(await asks(payload)), settle };
  }
  return { ...agent, asks, asksOnRecord, record };
}
