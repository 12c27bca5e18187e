import { setTimeout as sleep } from "node:timers/promises";
import { toProblem } from "../../shared/errors";
import type { Jump } from "../../shared/methods";
import { shellCommand } from "../../shared/text";
import { readProcessTable, type ProcessTable } from "../system/processes";
import { only, type Attempt, type Bookmark } from "../terminals/driver";
import { ANY_PORT } from "../terminals/drivers/ssh";
import { unreached } from "../terminals/jump";
import type { Terminals, JumpTarget } from "../terminals/terminals";
import type { Trip } from "../terminals/trip";
import type { RemoteMachine } from "./machine";
import { sanitizeRemote } from "./mirror";
import { sshCommand } from "./ssh";
import { findTabs, type Tab } from "./tabs";

/** A slow link must not hold up a jump that only asks where the user is. */
const ASK_MS = 1500;

/** Jumps to a session on another machine: first its pane there, then the local tab that is connected to it. */
export function remoteJumpTarget(
  { remote, request, keepsPorts }: RemoteMachine,
  session: string,
  terminals: Terminals,
): JumpTarget {
  const { name } = remote;
  const jumpTarget = ({ process }: Tab, table: ProcessTable) =>
    terminals.jumpTarget({ terminal: { process, env: {} }, table });

  async function portsOf(tabs: Tab[]): Promise<number[]> {
    const areKnown = tabs.every(({ ports }) => ports.length) && (!tabs.length || (await keepsPorts()));
    return [...tabs.flatMap(({ ports }) => ports), ...(areKnown ? [] : [ANY_PORT])];
  }

  let found: Promise<Tab[]> | undefined;
  const tabsIn = (table: ProcessTable) => (remote.command ? undefined : (found ??= findTabs(name, table)));

  /** Whether the other machine shows the session in this tab. Undefined if it does not say. */
  const isShownIn = ({ ports }: Tab) =>
    request("reach", { session, checkView: true, overSsh: ports }).then(
      ({ inView }) => inView,
      () => undefined,
    );
  const isShownInTime = (tab: Tab) => Promise.race([isShownIn(tab), sleep(ASK_MS, undefined, { ref: false })]);

  async function isShown(table: ProcessTable, isInFront: (tab: JumpTarget) => Promise<boolean>, ask = isShownIn) {
    for (const tab of (await tabsIn(table)) ?? [])
      if ((await isInFront(jumpTarget(tab, table))) && (await ask(tab))) return true;
    return false;
  }

  /** Without a trip, this is a preview. */
  async function travel(trip?: Trip): Promise<Jump> {
    const table = trip?.table ?? readProcessTable();
    const [tabs] = await Promise.all([tabsIn(table), trip?.hasMoved]);
    const { reached, confirmed, obstacle, reason, command, sshPort } = sanitizeRemote(
      await request(trip ? "focus" : "reach", { session, overSsh: tabs && (await portsOf(tabs)) }),
    );
    const far = { reached, confirmed, obstacle, reason: `on ${name}, ${reason}` };
    // An agent that runs directly in the SSH connection moves nothing there.
    if (reached !== "none" && (reached === "pane" || !tabs)) await trip?.depart([bookmarkOf(name, request)]);
    // The other machine's `command` must run only there. With a custom link there is no `ssh` to wrap it in.
    if (!tabs) return command ? { ...far, reason: `${far.reason}. There, run: ${command}` } : far;
    if (command) return { ...far, command: sshCommand(name, command) };
    if (sshPort === undefined)
      return reached === "none" && !tabs.length ? { ...far, command: shellCommand("ssh", name) } : far;

    const exact = tabs.find(({ ports }) => ports.includes(sshPort));
    const tab = exact ?? only(tabs);
    const local = tab && jumpTarget(tab, table);
    const near = local
      ? await (trip ? local.jump(trip) : local.previewJump())
      : unreached(`Beckon cannot tell which of ${tabs.length} SSH connections here it is in`);
    const isInPane = reached === "pane";
    if (exact && isInPane && confirmed) trip?.checks.push(() => isShownInTime(exact));
    if (near.reached !== "none") {
      return {
        reached: isInPane ? reached : near.reached,
        confirmed: confirmed && near.confirmed && !!exact,
        obstacle: near.obstacle ?? obstacle,
        reason: `${far.reason}; here, ${near.reason}`,
      };
    }
    if (!isInPane || near.command) return near;
    return { reached, confirmed: false, obstacle: near.reason, reason: `${far.reason}, but ${near.reason}` };
  }

  const orSayWhy = (error: unknown) => unreached(sayWhy(error));
  return {
    jump: (trip) => travel(trip).catch(orSayWhy),
    previewJump: () => travel().catch(orSayWhy),
    isCurrent: (trip) => isShown(trip.table, (tab) => tab.isCurrent(trip), isShownInTime),
    isInView: (table = readProcessTable(), inputMs, since) =>
      isShown(table, (tab) => tab.isInView(table, inputMs, since)),
  };
}

/** The other machine keeps its own way back, so this bookmark only has to call on it. */
function bookmarkOf(name: string, request: RemoteMachine["request"]): Bookmark {
  async function restore(): Promise<Attempt> {
    try {
      const { reached, confirmed, reason } = sanitizeRemote(await request("back", {}));
      return reached === "none" ? { ok: false, error: `on ${name}, ${reason}` } : { ok: true, confirmed };
    } catch (error) {
      return { ok: false, error: sayWhy(error) };
    }
  }
  return {
    key: `remote ${name}`,
    read: async () => ({ id: name, reach: "pane", name: `your pane on ${name}`, restore }),
  };
}

const sayWhy = (error: unknown) => toProblem(error).message.replace(/\.$/, "");
