import { excerpt, shellCommand } from "../../../shared/text";
import { run, type Outcome } from "../../system/run";
import {
  parseTable,
  type Attempt,
  type Bookmark,
  type Driver,
  type Level,
  type Spot,
  type WindowOptions,
} from "../driver";
import type { Place, Subject } from "../place";
import { findServer, isTmux, readPopups, type Popups, type TmuxServer } from "../tmux-server";
import { ANY_PORT, findSshPort } from "./ssh";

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
  "window_index",
  "pane_index",
  "session_name",
] as const;

type Pane = Record<(typeof PANE_FIELDS)[number], string>;
type Client = Record<(typeof CLIENT_FIELDS)[number], string>;

export const tmux: Driver = {
  layer: "multiplexer",
  program: "tmux",
  variables: ["TMUX", "TMUX_PANE"],
  async find(place) {
    const server = await findServer(place);
    if (!server) return undefined;
    const listing = await place.share(`tmux ${server.socket}`, () => server.tmux(...LIST_PANES, ";", ...LIST_CLIENTS));
    const panes = parseListing("pane", PANE_FIELDS, listing);
    const links = await findPane(panes, place, server);
    const clients = parseClients(listing);
    const popups = readPopups(server.pid, panes, place.table);
    if (links[0] && !clients.length && (await onlyBorrowsTty(place))) return undefined;
    if (links[0]) return levelOf(server, [links[0], ...links.slice(1)], clients, place, popups);
    if (listing.ok && place.lineage[0] && (await popups.holds(place.lineage[0].pid)))
      return { obstacle: "it is in a tmux popup, which Beckon cannot select" };

    // A terminal that was started from a pane inherits its variables without being in it.
    const elsewhere = place.lineage[0]?.tty && !place.lineage.some(({ pid }) => pid === server.pid);
    return elsewhere ? undefined : { obstacle: listing.ok ? "its tmux pane is gone" : listing.error };
  },
};

/** Whether this is a tmux client with TMUX unset, which a script runs in a detached server only to get a tty. */
const onlyBorrowsTty = async ({ lineage: [own], env }: Place): Promise<boolean> =>
  !!own && isTmux(own) && !(await env())?.TMUX;

/** A pane is listed once for each session that its window is linked to. */
async function findPane(panes: Pane[], { lineage, env }: Place, server: TmuxServer): Promise<Pane[]> {
  const tty = lineage[0]?.tty;
  if (tty)
    return panes.filter((pane) => pane.pane_tty === tty || lineage.some(({ pid }) => `${pid}` === pane.pane_pid));
  const id = (await env())?.TMUX_PANE;
  // Pane ids start again with each server.
  return panes.filter((pane) => pane.pane_id === id && pane.pid === `${server.pid}`);
}

async function levelOf(
  server: TmuxServer,
  links: [Pane, ...Pane[]],
  all: Client[],
  place: Place,
  popups: Popups,
): Promise<Level> {
  const { tmux, socket } = server;
  // A client in a popup is often the one used last, but it goes when the popup closes.
  const isInPopup = await Promise.all(all.map(({ client_pid }) => popups.holds(Number(client_pid))));
  const clients = all.filter((_, i) => !isInPopup[i]);
  const client = chooseClient(await clientsOfUser(clients, place), links);
  const pane = links.find(({ session_id }) => session_id === client?.session_id) ?? links[0];
  const target = `${pane.session_id}:${pane.window_id}.${pane.pane_id}`;
  const name = nameOf(pane);

  // -Z keeps a zoomed window zoomed, on the agent's pane.
  if (!client) {
    return {
      obstacle: `no terminal is attached to ${name}`,
      command: shellCommand("tmux", "-S", socket, "attach", "-t", pane.pane_id),
      newWindow: newWindowIn(tmux, pane.session_id),
      prepare: () => tmux("select-window", "-t", target, ";", "select-pane", "-Z", "-t", target),
    };
  }
  const subjectOf = ({ client_pid, client_control_mode }: Client): Subject => ({
    process: { pid: Number(client_pid) },
    env: {},
    tmuxPane: client_control_mode === "1" ? pane.pane_id : undefined,
  });
  // Any other mode is a chooser that covers the pane.
  const viewers = clients.filter(
    ({ pane_id, pane_mode }) => pane_id === pane.pane_id && /^(copy-mode)?$/.test(pane_mode),
  );
  return {
    reach: "pane",
    name,
    client: subjectOf(client),
    isClientIdle: clients.some(({ client_activity }) => Number(client_activity) > Number(client.client_activity)),
    bookmark: { ...bookmarkOf(server, client), ownId: () => pane.pane_id },
    viewers: viewers.length && (await popups.isAnyOpen()) ? [] : viewers.map(subjectOf),
    newWindow: newWindowIn(tmux, client.session_id),
    // Closing the popup would end whatever runs in it.
    async focus() {
      const switched = await switchClient(server, client, target, pane.pane_id);
      const mayBeCovered = switched.ok && (await popups.isAnyOpen());
      return mayBeCovered ? { ok: true, confirmed: false, remark: "a tmux popup is open, and may cover it" } : switched;
    },
  };
}

/** With no session, tmux takes the one that was used last. */
const newWindowIn =
  (tmux: TmuxServer["tmux"], session = "") =>
  async (argv: string[], { name, isBackground }: WindowOptions): Promise<number | undefined> => {
    const options = [...(name ? ["-n", name] : []), ...(isBackground ? ["-d"] : [])];
    const made = await tmux("new-window", ...options, "-P", "-F", "#{pane_pid}", "-t", `${session}:`, "--", ...argv);
    return made.ok ? parseInt(made.stdout) : undefined;
  };

/** It fails if that server is not running: `new-window` starts none. */
export const newWindowInDefaultServer = newWindowIn((...args) => run("tmux", ["-u", ...args]));

const nameOf = ({ session_name, window_index, pane_index }: Pane | Client) =>
  `tmux pane ${excerpt(session_name)}:${window_index}.${pane_index}`;

async function switchClient({ tmux }: TmuxServer, client: Client, target: string, pane: string): Promise<Attempt> {
  const switched = await tmux("switch-client", "-Z", "-c", client.client_name, "-t", target, ";", ...LIST_CLIENTS);
  if (!switched.ok) return switched;
  const after = parseClients(switched).find(({ client_name }) => client_name === client.client_name);
  return { ok: true, confirmed: after?.pane_id === pane };
}

function bookmarkOf(server: TmuxServer, client: Client): Bookmark {
  // A client's name is its tty, which a later client may have too.
  const listAgain = async () =>
    parseClients(await server.tmux(...LIST_CLIENTS)).find(({ client_pid }) => client_pid === client.client_pid);
  const spotOf = (shown: Client): Spot => ({
    id: shown.pane_id,
    reach: "pane",
    name: nameOf(shown),
    async restore() {
      if (!(await listAgain())) return { ok: false, error: `the terminal that showed ${nameOf(shown)} has left tmux` };
      const switched = await switchClient(server, client, `${shown.session_id}:.${shown.pane_id}`, shown.pane_id);
      return switched.ok ? switched : { ok: false, error: `${nameOf(shown)} is gone` };
    },
  });
  return {
    key: `tmux ${server.socket} ${client.client_pid}`,
    listed: spotOf(client),
    read: () => listAgain().then((shown) => shown && spotOf(shown)),
  };
}

/** For a user at another machine: the clients in that user's SSH connections, or with ANY_PORT, in any. */
async function clientsOfUser(clients: Client[], { overSsh: ports, locate }: Place): Promise<Client[]> {
  if (!ports) return clients;
  const theirs = await Promise.all(clients.map(({ client_pid }) => locate(Number(client_pid)).then(findSshPort)));
  const exact = clients.filter((_, i) => ports.includes(theirs[i] ?? NaN));
  return exact.length || !ports.includes(ANY_PORT) ? exact : clients.filter((_, i) => theirs[i]);
}

/** Prefers a client on the pane's session, so that other clients stay as they are, and then the one used last. */
function chooseClient(clients: Client[], links: Pane[]): Client | undefined {
  const onSession = (client: Client) => Number(links.some(({ session_id }) => session_id === client.session_id));
  return clients.toSorted(
    (a, b) =>
      onSession(b) - onSession(a) ||
      Number(a.client_control_mode) - Number(b.client_control_mode) ||
      Number(b.client_activity) - Number(a.client_activity),
  )[0];
}

/** Each line begins with its kind, since one run of tmux lists both panes and clients. */
const format = (kind: string, fields: readonly string[]) => [kind, ...fields.map((field) => `#{${field}}`)].join("\t");

const LIST_PANES = ["list-panes", "-a", "-F", format("pane", PANE_FIELDS)];
const LIST_CLIENTS = ["list-clients", "-F", format("client", CLIENT_FIELDS)];

const parseListing = <Field extends string>(kind: string, fields: readonly Field[], listing: Outcome) =>
  parseTable(["kind", ...fields], listing.ok ? listing.stdout : "").filter((line) => line.kind === kind);

const parseClients = (listing: Outcome): Client[] =>
  parseListing("client", CLIENT_FIELDS, listing).filter(({ client_flags }) => !client_flags.includes("suspended"));
