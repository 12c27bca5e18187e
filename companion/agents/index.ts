import type { Agent } from "./agent";
import { claude } from "./claude";
import { codex } from "./codex";
import { gemini } from "./gemini";
import { opencode } from "./opencode";

export const AGENTS: Agent[] = [claude, codex, gemini, opencode];

export const ANY_AGENT = `one of ${AGENTS.map(({ label }) => label).join(", ")}`;
