import type { Duplex } from "node:stream";
import { windowMessage, type MessageToWindow } from "../../shared/editor";
import { messageOf } from "../../shared/errors";
import { MAX_REQUEST_BYTES } from "../../shared/limits";
import { withValidResults } from "../../shared/methods";
import { tally } from "../../shared/sessions";
import { parseJson, toWireJson, withoutControls } from "../../shared/text";
import { describeBack, describeJump, NOBODY_WAITS } from "../../shared/wording";
import type { Api } from "../api/api";
import type { EditorWindows } from "../editors/windows";
import { createAlarm, systemClock } from "../system/clock";
import { readLines } from "../system/lines";

/** A count is repeated this often, so that a window can tell a hung companion without sending anything. */
const REPEAT_MS = 5000;
const COUNT_LASTS_MS = 3 * REPEAT_MS;

const UPGRADED = "HTTP/1.1 101 Switching Protocols\r\nConnection: Upgrade\r\nUpgrade: beckon\r\n\r\n";

/** Serves Beckon's extension in editors' windows. They are sent the count, and nothing else of the sessions. */
export function serveEditors(api: Api, windows: EditorWindows, signal: AbortSignal) {
  const sockets = new Set<Duplex>();
  const ask = withValidResults(api.call);
  const repeatAfter = createAlarm(systemClock, signal, sendCount);
  let lastText = "";

  function readCount() {
    const { sessions, ended } = api.snapshot();
    const { waiting, unseen } = tally(sessions, ended);
    const text = [waiting && `${waiting} waiting`, unseen && `${unseen} unseen`].filter(Boolean).join(", ");
    return { type: "count", text, isUrgent: waiting > 0, lastsMs: COUNT_LASTS_MS } as const;
  }

  function sendCount() {
    const count = readCount();
    lastText = count.text;
    // A window that has stopped reading gets no more until it has caught up.
    for (const socket of sockets) if (!socket.writableLength) send(socket, count);
    repeatAfter(count.text && sockets.size ? REPEAT_MS : Infinity);
  }

  async function jump(to: "next" | "back"): Promise<string> {
    if (to === "back") return describeBack(await ask("back", {}));
    const outcome = await ask("next", {});
    return outcome.session ? describeJump(outcome, outcome.session.title) : NOBODY_WAITS;
  }

  function upgrade(socket: Duplex) {
    const window = windows.admit((message) => send(socket, message));

    async function hear(line: string) {
      const message = windowMessage.safeParse(parseJson(line)).data;
      if (message?.type === "description") window.describe(message);
      if (message?.type === "reply") window.hearReply(message.id, message.view);
      if (message?.type !== "jump") return;
      const said = await jump(message.to).catch(messageOf);
      send(socket, { type: "remark", text: withoutControls(said) });
    }

    // A jump waits for this window's replies, so no line waits for the one before it.
    async function listen() {
      for await (const line of readLines(socket, MAX_REQUEST_BYTES)) void hear(line);
    }

    function close() {
      socket.destroy();
      sockets.delete(socket);
      window.close();
    }

    sockets.add(socket);
    socket.on("error", close).write(UPGRADED);
    sendCount();
    listen().then(close, close);
  }

  signal.addEventListener("abort", () => sockets.forEach((socket) => socket.destroy()));
  return {
    upgrade,
    broadcast() {
      if (sockets.size && readCount().text !== lastText) sendCount();
    },
  };
}

const send = (socket: Duplex, message: MessageToWindow) => socket.write(`${toWireJson(message)}\n`);

export type EditorServer = ReturnType<typeof serveEditors>;
