import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import { copilot } from "./copilot";
import { gemini } from "./gemini";
import { opencode } from "./opencode";
import { pi } from "./pi";
import { qwen } from "./qwen";

export const AGENTS: Agent[] = [claude, codex, gemini, opencode, copilot, qwen, pi];

export const AGENT_LABELS = AGENTS.map(({ label }) => label).join(", ");

/** A script, or an agent that only a newer Beckon on another machine knows, goes by its own name. */
export const labelOf = (name: string): string => AGENTS.find((each) => each.name === name)?.label ?? name;

export function findAgent(name: string): Agent {
  const agent = AGENTS.find((each) => each.name === name);
  if (agent) return agent;
  const remedy = `Give one of ${AGENTS.map((each) => each.name).join(", ")}.`;
  throw new BeckonError("usage", `Beckon knows no agent "${excerpt(name, 40)}".`, remedy);
}
