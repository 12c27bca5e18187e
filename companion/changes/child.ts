import { execFile } from "node:child_process";
import { basename } from "node:path";

import { BeckonError } from "../../shared/errors";
import { excerpt } from "../../shared/text";
import { endOnExit } from "../system/children";
import { LIMITS } from "./limits";

export const noDiff = (message: string, remedy: string) => new BeckonError("no-diff", message, remedy);

export const silence = (folder: string) =>
  noDiff(`${excerpt(folder)} does not respond.`, "Allow access if macOS asks, or check its disk, and try again.");

/** Gives up on work that a folder holds up. Even a killed child may never end on a dead mount. */
export function inTime<T>(folder: string, work: Promise<T>): Promise<T> {
  return new Promise((resolve, reject) => {
    const timer = setTimeout(() => reject(silence(folder)), LIMITS.answerMs).unref();
    work.finally(() => clearTimeout(timer)).then(resolve, reject);
  });
}

interface Command {
  program: string;
  args: string[];
  /** The program's whole environment. */
  env: NodeJS.ProcessEnv;
  input?: string;
}

/** The bytes that a program prints about a folder. It starts elsewhere, since starting in a hung folder would block. */
export function askChild(folder: string, { program, args, env, input }: Command): Promise<Buffer> {
  const limits = { maxBuffer: LIMITS.outputBytes, timeout: LIMITS.answerMs, killSignal: "SIGKILL" } as const;
  const output = new Promise<Buffer>((resolve, reject) => {
    const child = execFile(program, args, { cwd: "/", env, encoding: "buffer", ...limits }, (error, stdout, stderr) => {
      if (!error) return resolve(stdout);
      if (error.killed) return reject(silence(folder));
      const cause = excerpt(stderr.toString()) || error.code;
      reject(noDiff(`${basename(program)} could not read ${excerpt(folder)} (${cause}).`, "Mend that, and try again."));
    });
    // A program that exits without reading its input is reported by its exit status.
    endOnExit(child)
      .stdin?.on("error", () => {})
      .end(input);
  });
  return inTime(folder, output);
}
