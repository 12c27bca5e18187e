import { spawn, type StdioOptions } from "node:child_process";
import { closeSync, existsSync, openSync, rmSync } from "node:fs";
import { withClient } from "../../shared/client";
import { BeckonError, codeOf, orUndefined } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import type { Result } from "../../shared/methods";
import { MISMATCH } from "../../shared/release";
import { withdrawStored } from "../alerts/desktop/banners";
import { peekState } from "../config/state-file";
import { makePrivateFolder, tilde, writeAtomically } from "../system/files";
import { lockHolder } from "../system/lock";
import { becomesTrue } from "../system/wait";
import { probe } from "../system/processes";
import { beckonCommand } from "../system/release";
import { recordFoldersOf, recordStopped } from "./record";
import { loginService } from "./service";

const START_MS = 15_000;
const STOP_MS = 5000;

/** Undefined when no companion answers, or the one that does is refused. */
export const companionStatus = (paths: Paths): Promise<Result<"status"> | undefined> =>
  withClient(paths.socket, (client) => client.request("status", {})).catch(() => undefined);

/** Throws if the companion that answers is refused, since no other can start beside it. */
async function isAnswering(paths: Paths): Promise<boolean> {
  try {
    return await withClient(paths.socket, () => true);
  } catch (error) {
    if (codeOf(error) === MISMATCH) throw error;
    return false;
  }
}

/** Starts the companion through its login service, or else as a plain background process. */
export async function startInBackground(paths: Paths): Promise<"service" | "process"> {
  const service = loginService(paths);
  const byService = existsSync(service.file) && (await service.start()).ok;
  let exited = false;
  if (!byService) {
    const [program = "", ...args] = beckonCommand(paths);
    const log = openLog(paths);
    const stdio: StdioOptions = ["ignore", "ignore", log ?? "ignore"];
    const child = spawn(program, [...args, "serve"], { cwd: "/", detached: true, stdio });
    if (log) closeSync(log);
    for (const event of ["error", "exit"]) child.on(event, () => (exited = true));
    child.unref();
  }
  // The child may have exited because another companion, started at the same moment, took the lock.
  const settled = async () => (await isAnswering(paths)) || (exited && !(await lockHolder(paths.locks)));
  await becomesTrue(settled, START_MS);
  if (await isAnswering(paths)) return byService ? "service" : "process";
  throw new BeckonError("no-start", "Beckon did not start.", {
    advice: `See why in ${tilde(paths.log)}.`,
    action: { name: "show-checks" },
  });
}

/** Opens the log as the companion's standard error, so that a crash while loading is recorded too. */
const openLog = ({ home, log }: Paths): number | undefined =>
  orUndefined(() => {
    makePrivateFolder(home);
    return openSync(log, "a", 0o600);
  });

/** Returns whether a companion was running. It uses signals, so that a hung companion stops too. */
export async function stopCompanion(paths: Paths): Promise<boolean> {
  const holder = await lockHolder(paths.locks);
  if (!holder) return false;
  const gone = async () => (await probe(holder)) === "gone";
  for (const signal of ["SIGTERM", "SIGKILL"]) {
    // A companion that is killed cannot end its children. They are in its process group, if it leads one.
    if (signal === "SIGKILL" && !(await gone())) orUndefined(() => process.kill(-holder.pid, signal));
    if (!(await gone())) orUndefined(() => process.kill(holder.pid, signal));
    if (await becomesTrue(gone, STOP_MS)) return true;
  }
  throw new BeckonError("no-stop", `Beckon (pid ${holder.pid}) did not stop.`, "End that process yourself.");
}

/** Stops the companion for good. No successor will take over its banners, so they are withdrawn. */
export async function shutDown(paths: Paths): Promise<boolean> {
  recordStopped(paths, true);
  const wasRunning = await stopCompanion(paths);
  await withdrawStored(peekState(paths.state));
  return wasRunning;
}

/** Starts the companion anew, and with a service manager also at each login. Returns a remark, if there is one. */
export async function installService(paths: Paths): Promise<string | undefined> {
  const service = loginService(paths);
  const isAvailable = await service.isAvailable();
  if (isAvailable) {
    recordFoldersOf(service.file, paths);
    writeAtomically(service.file, await service.content(), 0o644);
    await service.enable();
  }
  await stopCompanion(paths);
  const isPlain = (await startInBackground(paths)) === "process";
  return isAvailable && isPlain ? `The ${service.kind} would not start, so it runs as a plain process.` : undefined;
}

export async function restart(paths: Paths): Promise<void> {
  await stopCompanion(paths);
  await startInBackground(paths);
}

export async function removeService(paths: Paths): Promise<void> {
  const service = loginService(paths);
  if (existsSync(service.file)) await service.disable();
  rmSync(service.file, { force: true });
  await shutDown(paths);
}

/** Removes the login service. That ends its companion, so one that was running is started again as a plain process. */
export async function leaveLogin(paths: Paths): Promise<void> {
  const wasRunning = await companionStatus(paths);
  await removeService(paths);
  if (wasRunning) await startInBackground(paths);
}
