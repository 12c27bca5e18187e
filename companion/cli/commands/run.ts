import { spawn } from "node:child_process";
import { once } from "node:events";
import { constants } from "node:os";
import { BeckonError } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import { findAgent } from "../../agents/index";
import { foreignParts } from "../../setup/app";
import { hookSetup, installHook, requireCurl } from "../../setup/hook-script";
import { companionStatus, startInBackground } from "../../setup/companion-process";
import { makePrivateFolder } from "../../system/files";
import { findOnPath } from "../../system/run";

/** One session with Beckon's hooks, for people who want nothing in their agent's own folder. */
export async function run(name: string, args: string[]): Promise<void> {
  const agent = findAgent(name);
  const program = findOnPath(agent.program);
  if (!program) throw new BeckonError("no-agent", `${agent.program} is not on the PATH.`, `Install ${agent.label}.`);
  requireCurl();
  const paths = beckonPaths();
  makePrivateFolder(paths.home);
  if (!foreignParts(paths).includes(paths.hook)) installHook(paths);
  if (!(await companionStatus(paths))) await startInBackground(paths);

  const setup = hookSetup(paths, name);
  const child = spawn(program, agent.run?.prepare(args, setup) ?? args, { stdio: "inherit" });
  // The terminal sends Ctrl-C to the agent as well, which has its own use for it.
  process.on("SIGINT", () => {});
  for (const signal of ["SIGTERM", "SIGHUP"] as const) process.on(signal, () => child.kill(signal));
  await once(child, "exit");
  await agent.run?.cleanUp(setup);
  process.exitCode = child.exitCode ?? 128 + constants.signals[child.signalCode ?? "SIGKILL"];
}
