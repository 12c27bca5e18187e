import { existsSync } from "node:fs";
import { resolve } from "node:path";
import { findOnPath } from "../../system/run";
import type { Agent } from "../agent";

/** The config folder that an environment variable chose, and the usual one if it exists or the agent will make it. */
export function detectFolders({ program, install: plan }: Pick<Agent, "program" | "install">): string[] {
  const usual = plan.usualFolder();
  const chosen = plan.chosenFolder();
  if (!chosen) return existsSync(usual) || findOnPath(program) ? [usual] : [];
  if (!existsSync(usual)) return [resolve(chosen)];
  return plan.readsBothFolders ? [usual] : [...new Set([resolve(chosen), usual])];
}
