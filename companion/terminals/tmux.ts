import { excerpt, shellCommand } from "../../shared/text";
import { run, type Outcome } from "../system/run";
import { desktop } from "./desktop";
import { unreached, type Host, type Place, type Step } from "./host";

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
  "session_id",
  "pane_id",
] as const;

type Pane = Record<(typeof PANE_FIELDS)[number], string>;
type Client = Record<(typeof CLIENT_FIELDS)[number], string>;
type Tmux = (...args: string[]) => Promise<Outcome>;

/** The tmux server that a place's variables name. */
export function serverOf({ env }: Place): { socket: string; serverPid?: string; tmux: Tmux } | undefined {
  const [, socket, serverPid] = /^(\/.*),(\d+),-?\d+$/s.exec(env.TMUX ?? "") ?? [];
  if (!socket) return undefined;
  // Without -u and a UTF-8 locale, tmux prints tabs as underscores. The agent's PATH has the matching tmux.
  const tmux: Tmux = (...args) => run("tmux", ["-u", "-S", socket, ...args], { env: { PATH: env.PATH ?? "" } });
  return { socket, serverPid, tmux };
}

export const tmux: Host = {
  async focus(place) {
    const server = serverOf(place);
    if (!server) return undefined;
    const { socket, serverPid, tmux } = server;
    const listing = await tmux("list-panes", "-a", "-F", format(PANE_FIELDS));
    const panes = listing.ok ? findPane(parse(PANE_FIELDS, listing.stdout), place, serverPid) : [];
    const [pane] = panes;
    if (pane) return (await raiseOwnWindow(place, pane)) ?? show(tmux, socket, pane, panes);

    // A terminal that was started from a pane inherits its variables without being in it.
    const elsewhere = place.lineage[0]?.tty && !place.lineage.some(({ pid }) => `${pid}` === serverPid);
    return elsewhere ? undefined : unreached(listing.ok ? "its tmux pane is gone" : listing.error);
  },
};

/** A pane is listed once for each session that its window is linked to. */
function findPane(panes: Pane[], { lineage, env }: Place, serverPid?: string): Pane[] {
  const tty = lineage[0]?.tty;
  // Pane ids start again with each server.
  if (!tty) return panes.filter((pane) => pane.pane_id === env.TMUX_PANE && pane.pid === serverPid);
  return panes.filter((pane) => pane.pane_tty === tty || lineage.some(({ pid }) => `${pid}` === pane.pane_pid));
}

/** With a tty of its own below the pane, it is in an editor's terminal there, or in a window started from there. */
async function raiseOwnWindow({ lineage, env }: Place, pane: Pane): Promise<Step | undefined> {
  if (!lineage[0]?.tty || lineage[0].tty === pane.pane_tty) return undefined;
  const below = lineage.slice(0, lineage.findIndex(({ pid }) => `${pid}` === pane.pane_pid) + 1);
  const step = await desktop.focus({ lineage: below, env: { ...env, __CFBundleIdentifier: "" } });
  return step?.reached === "none" ? undefined : step;
}

async function show(tmux: Tmux, socket: string, first: Pane, links: Pane[]): Promise<Step> {
  const listClients = async () => {
    const listing = await tmux("list-clients", "-F", format(CLIENT_FIELDS));
    return listing.ok ? parse(CLIENT_FIELDS, listing.stdout) : [];
  };
  const client = chooseClient(await listClients(), links);
  const pane = links.find(({ session_id }) => session_id === client?.session_id) ?? first;
  const target = `${pane.session_id}:${pane.window_id}.${pane.pane_id}`;
  const name = `tmux pane ${excerpt(pane.session_name)}:${pane.window_index}.${pane.pane_index}`;

  // -Z keeps a zoomed window zoomed, on the agent's pane.
  if (!client) {
    const selected = await tmux("select-window", "-t", target, ";", "select-pane", "-Z", "-t", target);
    const attach = shellCommand("tmux", "-S", socket, "attach", "-t", pane.pane_id);
    return selected.ok
      ? unreached(`${name} is selected, but no terminal is attached`, attach)
      : unreached(selected.error);
  }
  const switched = await tmux("switch-client", "-Z", "-c", client.client_name, "-t", target);
  if (!switched.ok) return unreached(switched.error);
  const after = (await listClients()).find(({ client_name }) => client_name === client.client_name);
  const outer = { process: { pid: Number(client.client_pid) }, env: {} };
  return { reached: "pane", confirmed: after?.pane_id === pane.pane_id, reason: name, outer };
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

function parse<Field extends string>(fields: readonly Field[], output: string): Record<Field, string>[] {
  const lines = output
    .split("\n")
    .filter(Boolean)
    .map((line) => line.split("\t"));
  return lines.map(
    (values) => Object.fromEntries(fields.map((field, i) => [field, values[i] ?? ""])) as Record<Field, string>,
  );
}
