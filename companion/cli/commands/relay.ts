import { once } from "node:events";
import { dial } from "../../../shared/connection";
import { notRunning } from "../../../shared/errors";
import { beckonPaths } from "../../../shared/paths";
import { MAX_RELAYED_BYTES, MAX_REQUEST_BYTES } from "../../../shared/limits";
import { fieldsOf, parseJson } from "../../../shared/text";
import { companionStatus, startInBackground } from "../../setup/companion-process";
import { readLines } from "../../system/lines";
import { sshPortOf } from "../../terminals/drivers/ssh";

/** How often the snapshot is repeated. Only a write reveals that the other machine has vanished. */
const REPEAT_MS = 60_000;

const TOO_LARGE = {
  code: "too-large",
  message: "That is too large to be sent to another machine.",
  remedy: "Jump to the session, and read it there.",
};

/** Joins this machine's own sessions to standard input and output, one message a line, until the input ends. */
export async function relay(): Promise<void> {
  const paths = beckonPaths();
  if (!(await companionStatus(paths))) await startInBackground(paths);
  const socket = dial(paths.socket, "/ws?own");
  let snapshot = "";
  let owed = 0;
  let isOver = false;

  function write(line: string) {
    // Pausing is safe: the companion keeps only the latest snapshot for a slow client.
    if (!process.stdout.write(`${line}\n`)) socket.pause();
  }
  process.stdout.on("drain", () => socket.resume());
  const repeat = setInterval(() => write(snapshot), REPEAT_MS);

  socket.on("message", (data) => {
    const line = String(data);
    const message = fieldsOf(parseJson(line));
    if (message.type !== "reply") {
      snapshot = JSON.stringify({ ...message, sshPort: sshPortOf(process.env) });
      return write(snapshot);
    }
    const isTooLarge = Buffer.byteLength(line) > MAX_RELAYED_BYTES;
    write(isTooLarge ? JSON.stringify({ type: "reply", id: message.id, error: TOO_LARGE }) : line);
    if (--owed === 0 && isOver) socket.close();
  });

  async function forward() {
    await once(socket, "message");
    for await (const line of readLines(process.stdin, MAX_REQUEST_BYTES)) {
      if (!line.trim()) continue;
      owed++;
      socket.send(line);
    }
    isOver = true;
    if (!owed) socket.close();
  }

  const closed = new Promise((resolve) => socket.on("error", () => {}).on("close", resolve));
  try {
    await Promise.race([closed, forward().then(() => closed)]);
    if (!isOver || owed) throw notRunning();
  } finally {
    clearInterval(repeat);
    socket.terminate();
    process.stdin.destroy();
  }
}
