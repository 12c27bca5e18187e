import { createConnection } from "node:net";
import { basename, isAbsolute } from "node:path";
import { createInterface } from "node:readline";
import * as z from "zod";
import { excerpt, parseJson, shellCommand } from "../../../shared/text";
import { processes, type ProcessInfo, type ProcessTable } from "../../system/processes";
import { only, type Attempt, type Driver, type Spot } from "../driver";
import type { Subject } from "../place";

const TIME_LIMIT_MS = 3000;
const DEFAULT_SESSION = "default";

const paneReply = z.object({ result: z.object({ pane: z.object({ pane_id: z.string(), focused: z.boolean() }) }) });

/** It uses herdr's socket, since the command line can select only a pane in which herdr has recognised an agent. */
export const herdr: Driver = {
  layer: "multiplexer",
  program: "herdr",
  variables: ["HERDR_SOCKET_PATH", "HERDR_PANE_ID"],
  async find({ lineage, table, ...place }) {
    const server = lineage.slice(1).find(({ command }) => basename(command) === "herdr");
    if (!server) return undefined;
    const { HERDR_SOCKET_PATH: socket = "", HERDR_PANE_ID: id } = (await place.env()) ?? {};
    if (!isAbsolute(socket) || !id) return { obstacle: "the variable that names its pane in herdr cannot be read" };
    // A pane that has moved has a new id, but herdr still knows it by the old one.
    const pane = await call(socket, "pane.get", id);
    if (!pane) return { obstacle: "herdr does not list its pane" };

    const session = /\/sessions\/([^/]+)\/[^/]+$/.exec(socket)?.[1] ?? DEFAULT_SESSION;
    // With --no-session, one process is both the server and its client.
    const clients = server.tty ? [server] : await findClients(session, table);
    const name = nameOf(pane.pane_id);
    if (!clients.length) {
      return {
        obstacle: `no terminal is attached to ${name}`,
        command: shellCommand("herdr", "session", "attach", session),
        prepare: () => focus(socket, pane.pane_id),
      };
    }
    // Each client has a view of its own, and herdr does not say which shows what.
    const client = only(clients.map(({ pid }): Subject => ({ process: { pid }, env: {} })));
    return {
      reach: "pane",
      name,
      client,
      viewers: client && pane.focused ? [client] : [],
      bookmark: { key: `herdr ${socket}`, read: () => readSpot(socket), ownId: () => pane.pane_id },
      focus: () => focus(socket, pane.pane_id),
    };
  },
};

const nameOf = (pane: string) => `herdr pane ${excerpt(pane, 20)}`;

async function focus(socket: string, id: string): Promise<Attempt> {
  const pane = await call(socket, "pane.focus", id);
  return pane ? { ok: true, confirmed: pane.focused } : { ok: false, error: `${nameOf(id)} could not be selected` };
}

async function readSpot(socket: string): Promise<Spot | undefined> {
  const id = (await call(socket, "pane.current"))?.pane_id;
  return id ? { id, reach: "pane", name: nameOf(id), restore: () => focus(socket, id) } : undefined;
}

/** Sends one line of JSON, and reads the pane from the line that comes back. Undefined on any failure. */
function call(path: string, method: string, pane?: string) {
  const socket = createConnection({ path, signal: AbortSignal.timeout(TIME_LIMIT_MS) });
  socket.write(`${JSON.stringify({ id: "beckon", method, params: { pane_id: pane } })}\n`);
  return new Promise<string>((resolve) => {
    createInterface({ input: socket })
      .on("line", resolve)
      .on("error", () => {});
    socket.on("close", () => resolve(""));
  })
    .then((line) => paneReply.safeParse(parseJson(line)).data?.result.pane)
    .finally(() => socket.destroy());
}

async function findClients(session: string, table: ProcessTable): Promise<ProcessInfo[]> {
  const inTerminals = (await table.find(/^herdr$/))?.filter(({ tty }) => tty) ?? [];
  const sessions = await Promise.all(inTerminals.map(({ pid }) => sessionShownBy(pid, table)));
  return inTerminals.filter((_, i) => sessions[i] === session);
}

/** Undefined for any use of `herdr` that attaches to no session of this machine. */
async function sessionShownBy(pid: number, table: ProcessTable): Promise<string | undefined> {
  const words = (await table.args(pid)).slice(1).join(" ");
  if (words) return /^(?:--session[ =]|session attach )(\S+)$/.exec(words)?.[1];
  return (await processes.environment(pid))?.HERDR_SESSION ?? DEFAULT_SESSION;
}
