// macOS hands a press to any one terminal-notifier that is waiting, not to the one that showed the banner. That one
// prints the title of the button that was pressed, and exits. So the title itself names the request, and the waiting
// processes are a pool, which is kept for as long as any banner has buttons.
import { spawn } from "node:child_process";
import { setTimeout as sleep } from "node:timers/promises";
import { SHORT_REQUEST_ID } from "../../../shared/sessions";
import type { ProcessId } from "../../sessions/evidence";
import { identify, probe } from "../../system/processes";
import type { Banner, BannerEvents } from "./channel";
import { notifierArgs, terminalNotifier, type NotifierOptions } from "./notifier";

/** Interrupted sooner than this, a notifier may have shown its banner without being ready to close it. */
const START_MS = 400;
const VERBS = ["Allow", "Deny"];

const groups = new Set<string>();
const pool: (ProcessId | undefined)[] = [];

/** The notifier runs under a shell that outlives the companion, so the buttons still work after a crash. */
export async function showWithButtons(
  options: NotifierOptions & { group: string },
  message: string,
  { request, onAnswer }: NonNullable<Banner["buttons"]>,
  { changed, failed }: BannerEvents,
): Promise<void> {
  groups.add(options.group);
  const actions = VERBS.flatMap((verb) => ["-action", `${verb} ${request.slice(-SHORT_REQUEST_ID)}`]);
  const script = /* sh */ `pressed=$("$@") || exit; case $pressed in \
'Allow '*) ${onAnswer} "\${pressed#* }" allow;; \
'Deny '*) ${onAnswer} "\${pressed#* }" deny;; \
esac; exit 0`;
  const args = ["-c", script, "sh", terminalNotifier(), ...notifierArgs(options), ...actions];
  const child = spawn("/bin/sh", args, { detached: true, stdio: ["pipe", "ignore", "ignore"] });
  child.stdin.on("error", () => {}).end(message);
  child.on("error", (error) => failed(error.message));
  child.on("exit", (status) => {
    if (status && status < 128) failed(`terminal-notifier failed with exit status ${status}`);
  });
  child.unref();
  if (!child.pid) return;

  const waiter = await identify(child.pid);
  pool.push(waiter);
  changed({ process: waiter });
  await sleep(START_MS);
}

/** `stored` is the banner's process by the state file, which an earlier companion may have started. */
export async function releaseWaiters(group: string, stored?: ProcessId): Promise<void> {
  groups.delete(group);
  if (!pool.some((each) => each?.pid === stored?.pid)) pool.push(stored);
  if (!groups.size) await Promise.allSettled(pool.splice(0).map(endWaiter));
}

async function endWaiter(waiter?: ProcessId): Promise<void> {
  if (waiter?.start && typeof (await probe(waiter)) === "object") process.kill(-waiter.pid, "SIGINT");
}
