// For code that runs inside an agent.
import { setTimeout as sleep } from "node:timers/promises";
import { Refused } from "./take-orders";

const LOOK_MS = 100;
/** After Esc, an agent may be idle for a moment before it goes on with what was sent meanwhile. */
const SETTLE_MS = 1000;

/** A prompt that has been sent during a turn, and waits for the tool at work. */
interface Steer {
  isTaken(): boolean;
  isBusy(): boolean;
  takeBack(): Promise<unknown>;
}

/** Resolves once the model is given it. If the turn ends first it is taken back, or it would go with the next prompt. */
export async function untilTaken({ isTaken, isBusy, takeBack }: Steer): Promise<void> {
  let busyAt = Date.now();
  while (Date.now() < busyAt + SETTLE_MS) {
    if (isTaken()) return;
    if (isBusy()) busyAt = Date.now();
    await sleep(LOOK_MS, undefined, { ref: false });
  }
  // That fails if a new turn has just taken it.
  await takeBack().catch(() => sleep(SETTLE_MS));
  if (!isTaken()) throw new Refused("declined");
}
