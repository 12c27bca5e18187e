import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
import { BeckonError } from "../../../shared/errors";
import { manageLine, manageResults, type ManageRequest, type ManageResult } from "../../../shared/manage";
import { excerpt, parseJson } from "../../../shared/text";
import { beckonProgram } from "./program";

/**
 * Raycast ends a command's children when it unloads the command, so a shell starts the program and leaves it. That
 * loses the exit status. A background job has no standard input unless that is handed over by another descriptor.
 */
const START_AND_LEAVE = /* sh */ 'exec 3<&0; "$@" <&3 3<&- &';

/** Puts a request to `beckon manage`. Each result goes to `onResult` as it comes, and all are returned at the end. */
export async function manage<Request extends ManageRequest>(
  request: Request,
  onResult?: (result: ManageResult<Request["ask"]>) => void,
): Promise<ManageResult<Request["ask"]>[]> {
  const { command, env } = beckonProgram();
  const shell = spawn("/bin/sh", ["-c", START_AND_LEAVE, "sh", ...command, "manage"], {
    env,
    cwd: "/",
    detached: true,
  });
  shell.stdin.on("error", () => {}).end(JSON.stringify(request));

  const read = (line = "") => manageLine.safeParse(parseJson(line)).data;
  const lines: string[] = [];
  const results: ManageResult<Request["ask"]>[] = [];
  createInterface(shell.stdout).on("line", (line) => {
    lines.push(line);
    const result = manageResults[request.ask].safeParse(read(line)?.result).data as (typeof results)[0] | undefined;
    if (!result) return;
    results.push(result);
    onResult?.(result);
  });
  const [stderr] = await Promise.all([text(shell.stderr), once(shell, "close")]);

  const { error, done } = read(lines.at(-1)) ?? {};
  if (error) throw BeckonError.from(error);
  if (done && results.length === lines.length - 1) return results;
  const message = excerpt(stderr) || "Beckon's reply is not one that this extension reads.";
  throw new BeckonError("bad-reply", message, "Try again, or update the extension.");
}
