import type { AgentApp } from "../../terminals/place";

export const app: AgentApp = {
  surface: "claude-desktop",
  bundle: /^Claude\b/,
  // The link `claude://resume` takes Claude Code's own id, but imports the conversation as a new one.
  linkTo(_, { CLAUDE_CODE_HOST_SESSION_ID: id = "" }) {
    return /^local_[\w-]+$/.test(id) ? `claude://code/continue?session=${id}` : undefined;
  },
};
