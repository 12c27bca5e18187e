import { spawnSync } from "node:child_process";
import { environment, LaunchType } from "@raycast/api";
import { createDeeplink } from "@raycast/utils";
import { parseMessage } from "../../../shared/connection";
import { BeckonError, notAnswering, notRunning, orUndefined, toProblem } from "../../../shared/errors";
import type { Problem, Snapshot } from "../../../shared/protocol";
import { withMismatch } from "../../../shared/release";
import { paths } from "./companion";
import { keepRunning } from "./keep-running";

const MENU_BAR_URL = "http://localhost/menu-bar";
const ANSWER_SECONDS = 3;
const CURL_CANNOT_CONNECT = 7;

export type MenuState = { snapshot: Snapshot; problem?: undefined } | { problem: Problem };

/**
 * Takes one snapshot, and tells the companion how to wake the menu. Opening the menu runs its command again, so this
 * is synchronous: a first frame without the sessions would shrink the open menu, and they must not be cached on disk.
 */
export function readMenuState(): MenuState {
  try {
    const snapshot = fetchSnapshot();
    keepRunning();
    return { snapshot };
  } catch (error) {
    const problem = toProblem(error);
    orUndefined(() => keepRunning(problem.code));
    return { problem };
  }
}

/** Through curl, which the hooks need anyway, since Node has no synchronous sockets. */
function fetchSnapshot(): Snapshot {
  const registration = {
    deeplink: createDeeplink({ command: "agent-status", launchType: LaunchType.Background }),
    byUser: environment.launchType === LaunchType.UserInitiated,
  };
  const options = ["-q", "--silent", "--fail", "--noproxy", "*", "--max-time", `${ANSWER_SECONDS}`];
  const request = ["--unix-socket", paths().socket, "--data", JSON.stringify(registration), MENU_BAR_URL];
  const output = { encoding: "utf8", maxBuffer: 2 ** 25 } as const;
  const { status, stdout, error } = spawnSync("curl", [...options, ...request], output);
  if (error) throw error;
  if (status === CURL_CANNOT_CONNECT) throw notRunning();
  const message = parseMessage(stdout);
  if (message instanceof BeckonError) throw message;
  if (message?.type !== "snapshot") throw notAnswering();
  return withMismatch(message);
}
