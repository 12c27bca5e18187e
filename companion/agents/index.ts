import type { Agent } from "./agent";
import { claude } from "./claude";

export const AGENTS: Agent[] = [claude];
