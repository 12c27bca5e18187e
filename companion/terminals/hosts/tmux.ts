import { excerpt, shellCommand } from "../../../shared/text";
import { processTable } from "../../system/processes";
import { run, type Outcome } from "../../system/run";
import { parseTable, type Host, type Level } from "../host";
import type { Place, Subject } from "../place";
import { ANY_PORT, sshPortOf } from "./ssh";

const PANE_FIELDS = [
  "pid",
  "pane_id",
  "pane_pid",
  "pane_tty",
  "session_id",
  "window_id",
  "window_index",
  "pane_index",
  "session_name",
] as const;
const CLIENT_FIELDS = [
  "client_name",
  "client_pid",
  "client_activity",
  "client_control_mode",
  "client_flags",
  "pane_mode",
  "session_id",
  "pane_id",
] as const;

type Pane = Record<(typeof PANE_FIELDS)[number], string>;
type Client = Record<(typeof CLIENT_FIELDS)[number], string>;

interface Server {
  socket: string;
  serverPid?: string;
  tmux(...args: string[]): Promise<Outcome>;
}

/** The tmux server that a place's variables name. */
export function serverOf({ env }: Place): Server | undefined {
  const [, socket, serverPid] = /^(\/.*),(\d+),-?\d+$/s.exec(env.TMUX ?? "") ?? [];
  if (!socket) return undefined;
  // Without -u and a UTF-8 locale, tmux prints tabs as underscores. The agent's PATH has the matching tmux.
  return {
    socket,
    serverPid,
    tmux: (...args) => run("tmux", ["-u", "-S", socket, ...args], { env: { PATH: env.PATH ?? "" } }),
  };
}

export const tmux: Host = {
  async find(place) {
    const server = serverOf(place) ?? (await serverAbove(place));
    if (!server) return undefined;
    const listing = await server.tmux("list-panes", "-a", "-F", format(PANE_FIELDS));
    const links = listing.ok ? findPane(parseTable(PANE_FIELDS, listing.stdout), place, server.serverPid) : [];
    if (links[0]) return levelOf(server, links[0], links, place.overSsh);

    // A terminal that was started from a pane inherits its variables without being in it.
    const elsewhere = place.lineage[0]?.tty && !place.lineage.some(({ pid }) => `${pid}` === server.serverPid);
    return elsewhere ? undefined : { obstacle: listing.ok ? "its tmux pane is gone" : listing.error };
  },
};

/** A client inside a pane is usually started with TMUX emptied. The pane's own process still has it. */
async function serverAbove(place: Place): Promise<Server | undefined> {
  const inPane =
    place.lineage[place.lineage.findIndex(({ command }, i) => i > 0 && /(^|\/)tmux[^/]*$/.test(command)) - 1];
  return inPane && serverOf({ ...place, env: { ...place.env, ...(await processTable.environment(inPane.pid)) } });
}

/** A pane is listed once for each session that its window is linked to. */
function findPane(panes: Pane[], { lineage, env }: Place, serverPid?: string): Pane[] {
  const tty = lineage[0]?.tty;
  // Pane ids start again with each server.
  if (!tty) return panes.filter((pane) => pane.pane_id === env.TMUX_PANE && pane.pid === serverPid);
  return panes.filter((pane) => pane.pane_tty === tty || lineage.some(({ pid }) => `${pid}` === pane.pane_pid));
}

async function levelOf({ tmux, socket }: Server, first: Pane, links: Pane[], overSsh?: number[]): Promise<Level> {
  const clients = parseClients(await tmux(...LIST_CLIENTS));
  const client = chooseClient(overSsh ? await clientsOver(overSsh, clients) : clients, links);
  const pane = links.find(({ session_id }) => session_id === client?.session_id) ?? first;
  const target = `${pane.session_id}:${pane.window_id}.${pane.pane_id}`;
  const name = `tmux pane ${excerpt(pane.session_name)}:${pane.window_index}.${pane.pane_index}`;

  // -Z keeps a zoomed window zoomed, on the agent's pane.
  if (!client) {
    return {
      obstacle: `no terminal is attached to ${name}`,
      command: shellCommand("tmux", "-S", socket, "attach", "-t", pane.pane_id),
      prepare: () => tmux("select-window", "-t", target, ";", "select-pane", "-Z", "-t", target),
    };
  }
  const subjectOf = ({ client_pid, client_control_mode }: Client): Subject => ({
    process: { pid: Number(client_pid) },
    env: {},
    tmuxPane: client_control_mode === "1" ? pane.pane_id : undefined,
  });
  return {
    reach: "pane",
    name,
    client: subjectOf(client),
    // Any other mode is a chooser that covers the pane.
    viewers: clients
      .filter(({ pane_id, pane_mode }) => pane_id === pane.pane_id && /^(copy-mode)?$/.test(pane_mode))
      .map(subjectOf),
    async newWindow(argv) {
      const made = await tmux("new-window", "-P", "-F", "#{pane_pid}", "-t", `${client.session_id}:`, "--", ...argv);
      return made.ok ? parseInt(made.stdout) : undefined;
    },
    async focus() {
      const switched = await tmux("switch-client", "-Z", "-c", client.client_name, "-t", target, ";", ...LIST_CLIENTS);
      if (!switched.ok) return switched;
      const after = parseClients(switched).find(({ client_name }) => client_name === client.client_name);
      return { ok: true, confirmed: after?.pane_id === pane.pane_id };
    },
  };
}

/** The clients in these SSH connections. Failing that, and where ports prove nothing, those in any. */
async function clientsOver(ports: number[], clients: Client[]): Promise<Client[]> {
  const theirs = await Promise.all(
    clients.map(async ({ client_pid }) => sshPortOf(await processTable.environment(Number(client_pid)))),
  );
  const exact = clients.filter((_, i) => ports.includes(theirs[i] ?? NaN));
  return exact.length || !ports.includes(ANY_PORT) ? exact : clients.filter((_, i) => theirs[i]);
}

/** A client that is already on the pane's session, so that others stay as they are; then the one used last. */
function chooseClient(clients: Client[], links: Pane[]): Client | undefined {
  const onSession = (client: Client) => Number(links.some(({ session_id }) => session_id === client.session_id));
  return clients.toSorted(
    (a, b) =>
      onSession(b) - onSession(a) ||
      Number(a.client_control_mode) - Number(b.client_control_mode) ||
      Number(b.client_activity) - Number(a.client_activity),
  )[0];
}

const format = (fields: readonly string[]): string => fields.map((field) => `#{${field}}`).join("\t");

const LIST_CLIENTS = ["list-clients", "-F", format(CLIENT_FIELDS)];

const parseClients = (listing: Outcome): Client[] =>
  parseTable(CLIENT_FIELDS, listing.ok ? listing.stdout : "").filter(
    ({ client_flags }) => !client_flags.includes("suspended"),
  );
