import { BASH } from "./sandbox";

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
