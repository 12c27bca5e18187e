import { spawnSync } from "node:child_process";
import { environment, LaunchType } from "@raycast/api";
import { createDeeplink } from "@raycast/utils";
import { useRef, useState } from "react";
import { BeckonError, notAnswering, notRunning, orUndefined, toProblem } from "../../../shared/errors";
import { parseMessage } from "../../../shared/messages";
import type { Problem, Snapshot } from "../../../shared/protocol";
import { withMismatch } from "../../../shared/release";
import { paths } from "../lib/companion";
import { keepRunning } from "../lib/keep-running";

const MENU_BAR_URL = "http://localhost/menu-bar";
const ANSWER_SECONDS = 3;
const CURL_CANNOT_CONNECT = 7;

type MenuState = { snapshot: Snapshot; problem?: undefined } | { problem: Problem };

/** What the menu shows in this run, and a function that reads it again after an action. */
export function useMenuState(): [MenuState, () => void] {
  // In a ref, since Raycast's strict mode would call a state's initializer twice.
  const first = useRef<MenuState>(undefined);
  const [latest, setLatest] = useState<MenuState>();
  return [latest ?? (first.current ??= readMenuState()), () => setLatest(readMenuState())];
}

/**
 * Takes one snapshot, and tells the companion how to wake the menu. Opening the menu runs its command again, so this
 * is synchronous: a first frame without the sessions would shrink the open menu, and they must not be cached on disk.
 */
function readMenuState(): MenuState {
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
