import { isUuid, type AgentApp } from "../../terminals/place";

export const app: AgentApp = {
  surface: "codex-desktop",
  bundle: /^(Codex|ChatGPT)\b/,
  linkTo: (thread) => (isUuid(thread) ? `codex://threads/${thread}` : undefined),
};
