// What the two mods that answer a subagent's requests share.

/** Claude Code takes any pattern for one that may match a web search, which then cannot move to the background. */
export const TOOLS = ["Bash", "Edit", "MultiEdit", "Write", "NotebookEdit", "Read", "Glob", "Grep"];

/** The inner mod's word to the outer one. A subagent reads it only if the outer one has not loaded. */
export const RUN_AGAIN = "The user allowed this from Beckon, which could not run it. Call the tool again.";
