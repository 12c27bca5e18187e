import { SELF_APPROVAL_MS } from "../companion/sessions/judge";
import { connect } from "../shared/connection";
import { direction } from "../test/live/model";
import { eventually, onCleanup, sleep } from "../test/support/sandbox";
import { FIGURES } from "./figures";
import { difference } from "./report";
import { bareListener, percentile, raycastSandbox, serve } from "./rig";

const DIALOGS = 40;
/** Long enough for the row to be Running again before the next dialog. */
const THINK_MS = 300;
/** A quicker answer would be taken for the agent's own, and Beckon would hold its later requests back. */
const READ_MS = SELF_APPROVAL_MS + 50;

/** Returns the times at which a client has seen a session begin to wait. */
async function followWaits(box) {
  const seenAt = [];
  let wasWaiting = false;
  const client = await connect(box.paths.socket, ({ sessions }) => {
    const isWaiting = sessions.some(({ state }) => state === "waiting");
    if (isWaiting && !wasWaiting) seenAt.push(performance.now());
    wasWaiting = isWaiting;
  });
  onCleanup(client.close);
  return seenAt;
}

/** Beckon and the bare hook hear the same dialogs. Both are timed from the model's reply that causes each. */
export async function dialogs(agent) {
  const box = raycastSandbox();
  const { url, heardAt } = await bareListener();
  const start = await agent.prepare(box);
  agent.hearDialogs(box, url);
  await serve(box);
  const screen = await start([]);
  const seenAt = await followWaits(box);

  const repliedAt = [];
  direction.thinkMs = THINK_MS;
  direction.nextLine = () => `Run touch file-${repliedAt.push(performance.now() + THINK_MS)}`;
  await screen.prompt("Go on");
  // The first dialog loads code, in the agent and in Beckon.
  for (let count = 1; count <= DIALOGS + 1; count++) {
    await eventually(() => expect([seenAt.length, heardAt.length]).toEqual([count, count]), 60_000);
    await screen.shows(agent.dialog);
    await sleep(READ_MS);
    await screen.press("Enter");
  }

  const [own, bare] = [seenAt, heardAt].map((times) => {
    const delays = times.slice(0, DIALOGS + 1).map((time, i) => time - repliedAt[i]);
    return percentile(delays.slice(1), 0.95);
  });
  return [difference(`From a dialog to its row, p95: ${agent.name}`, own, bare, FIGURES.dialog)];
}
