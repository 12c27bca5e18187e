import { shareConnection } from "../../../shared/client";
import { connect } from "../../../shared/connection";
import { toProblem } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import type { Snapshot } from "../../../shared/protocol";
import { fetchSnapshot } from "../client";
import { colours, print, printJson, untilInterrupted } from "../output";
import { drawSnapshot } from "../table";

export async function watch({ json }: { json?: boolean }): Promise<void> {
  const { socket } = beckonPaths();
  if (!json && process.stdout.isTTY) return watchOnScreen(socket);
  // A script must not go on trusting its last line, so losing the companion ends the stream.
  const client = await connect(socket, json ? printJson : (snapshot) => print(`${drawSnapshot(snapshot)}\n`));
  throw await client.closed;
}

const ENTER_SCREEN = "\x1b[?1049h\x1b[?25l";
const LEAVE_SCREEN = "\x1b[?25h\x1b[?1049l";
const CLEAR = "\x1b[H\x1b[J";

async function watchOnScreen(socket: string): Promise<void> {
  const first = await fetchSnapshot();
  let view = () => drawSnapshot(first);

  function redraw(next = view) {
    view = next;
    const height = Math.max(1, (process.stdout.rows || Infinity) - 2);
    const lines = view().split("\n").slice(0, height);
    process.stdout.write(`${CLEAR}${lines.join("\n")}\n\n${colours.dim("Ctrl-C leaves. Beckon keeps running.")}`);
  }

  process.stdout.write(ENTER_SCREEN);
  process.stdout.on("resize", () => redraw());
  const clock = setInterval(redraw, 1000);
  const onSnapshot = (snapshot: Snapshot) => redraw(() => drawSnapshot(snapshot));
  const onLost = (error: unknown) => redraw(() => `${toProblem(error).message} ${toProblem(error).remedy}`);
  await shareConnection(socket).follow({ onSnapshot, onLost }, untilInterrupted());
  clearInterval(clock);
  process.stdout.write(LEAVE_SCREEN);
}
