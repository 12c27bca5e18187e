import { basename } from "node:path";
import { excerpt, shellCommand } from "../../../shared/text";
import type { ProcessTable } from "../../system/processes";
import { outputOf, run } from "../../system/run";
import { only, type Driver, type Level } from "../driver";
import type { Subject } from "../place";

/** The variables that locate Zellij and its socket. */
const PASSED_ON = ["PATH", "TMPDIR", "XDG_RUNTIME_DIR", "ZELLIJ_SOCKET_DIR"];

export const zellij: Driver = {
  layer: "multiplexer",
  program: "zellij",
  variables: ["ZELLIJ_SESSION_NAME", "ZELLIJ_PANE_ID"],
  async find({ lineage, table, ...place }) {
    const server = lineage.find(({ command }) => basename(command) === "zellij");
    if (lineage.length && !server) return undefined;
    const env = await place.env();
    if (!env) return server && withoutVariables(server.pid, table);
    const { ZELLIJ_SESSION_NAME: session, ZELLIJ_PANE_ID: id = "" } = env;
    if (!session || !/^\d+$/.test(id)) return undefined;
    const pane = `terminal_${id}`;
    const name = `pane ${id} of Zellij's ${excerpt(session)}`;
    const own = Object.fromEntries(Object.entries(env).filter(([variable]) => PASSED_ON.includes(variable)));
    const action = (...args: string[]) => run("zellij", [`--session=${session}`, "action", ...args], { env: own });

    const listing = await action("list-clients");
    if (!listing.ok) return { obstacle: listing.error };
    const focused = [...listing.stdout.matchAll(/^\d+\s+(\S+)/gm)].map(([, each]) => each);
    if (!focused.length)
      return {
        obstacle: `no terminal is attached to ${name}`,
        command: shellCommand("zellij", "attach", "--", session),
      };

    const client = focused.length === 1 ? await findClient(session, table) : undefined;
    const version = await outputOf("zellij", ["--version"], { env: own });
    const isOld = /^zellij 0\.([0-3]?\d\.|4[0-3]\.|44\.0\b)/.test(version);
    const isFocused = focused.every((each) => each === pane);
    if (isOld && !isFocused) return { obstacle: "reaching a pane needs Zellij 0.44.1", client, viewers: [] };
    return {
      reach: "pane",
      name,
      client,
      viewers: client && focused[0] === pane ? [client] : [],
      async focus() {
        // Asking for the pane that has the focus is an error.
        const outcome = isFocused ? listing : await action("focus-pane-id", pane);
        return outcome.ok || outcome.error.includes("already focused") ? { ok: true, confirmed: true } : outcome;
      },
    };
  },
};

/** Only a variable names the pane. The server's last argument still names the session, whose terminal can be raised. */
async function withoutVariables(server: number, table: ProcessTable): Promise<Level> {
  const client = await findClient(basename((await table.args(server)).at(-1) ?? ""), table);
  return { obstacle: "the variable that names its pane in Zellij cannot be read", client, viewers: [] };
}

/** Zellij does not give its clients' pids. Picks the only client, or the only one that names the session. */
async function findClient(session: string, table: ProcessTable): Promise<Subject | undefined> {
  const inTerminals = (await table.find(/^zellij$/))?.filter(({ tty }) => tty) ?? [];
  const described = await Promise.all(inTerminals.map(async ({ pid }) => ({ pid, args: await table.args(pid) })));
  const clients = described.filter(({ args }) => !args.includes("action") && !args.includes("--server"));
  const client = only(clients) ?? only(clients.filter(({ args }) => args.includes(session)));
  return client && { process: { pid: client.pid }, env: {} };
}
