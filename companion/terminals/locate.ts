import { basename } from "node:path";
import { processes, type ProcessInfo, type ProcessTable } from "../system/processes";
import type { Driver } from "./driver";
import { DRIVERS } from "./index";
import type { Place, Subject, Variables } from "./place";

/** iTerm2's shells descend from a server outside its bundle. */
const MAC_APPLICATION = /\.app\/Contents\/|\/iTermServer[^/]*$/;
/** Programs that make a tty inside the one that they were given. On macOS, Python runs from a bundle of its own. */
const PASS_THROUGH = /^(sudo|script|n?vim|asciinema)$|\/Python\.app\//;
/** Programs that, like multiplexers, outlive the terminal whose variables they pass on. */
const DETACHES = /^(screen|dtach|abduco|mosh-server|sshd)/i;

/** Finds a process's surroundings: its ancestors, the terminal among them, and its variables. */
export async function locate({ process, env: hookEnv, ...hints }: Subject, table: ProcessTable): Promise<Place> {
  const lineage = process ? await table.lineage(process) : [];
  const at = lineage.findIndex((each, i) => i > 0 && isOwner(each, lineage.slice(0, i)));
  const owner = lineage[at];
  if (owner && isMac() && wasStartedByName(owner.command))
    lineage[at] = { ...owner, command: (await processes.openFiles(owner.pid)).executable ?? owner.command };

  async function readEnv() {
    const known = { ...(lineage[0] && (await processes.environment(lineage[0].pid))), ...hookEnv };
    return Object.keys(known).length ? known : undefined;
  }
  let env: Promise<Variables | undefined> | undefined;
  return {
    ...hints,
    table,
    share: hints.share ?? ((_, ask) => ask()),
    lineage,
    owner: lineage[at],
    tty: lineage.slice(0, at < 0 ? undefined : at).findLast((each) => each.tty)?.tty,
    hookEnv,
    env: () => (env ??= readEnv()),
    isDetached: lineage.some((each) => isMultiplexer(each) || namesOf(each).some((name) => DETACHES.test(name))),
    locate: (pid) => locate({ process: { pid }, env: {} }, table),
  };
}

const isMac = () => process.platform === "darwin";

/** A process may have given itself a title that holds a slash, as in "sshd: ada@pts/1". */
const namesOf = ({ command }: ProcessInfo) => [command, basename(command)];

const programsOf = (wanted: Driver["layer"]) =>
  DRIVERS.flatMap(({ layer, program = [] }) => (layer === wanted ? program : []));

export const isMultiplexer = (info: ProcessInfo): boolean =>
  programsOf("multiplexer").some((program) => namesOf(info).some((name) => name.startsWith(program)));

/** Started from a shell, a terminal goes by the name or the link that was typed, which does not show its bundle. */
const wasStartedByName = (command: string) =>
  !command.includes(".app/") && programsOf("terminal").includes(basename(command));

function isOwner({ command, tty }: ProcessInfo, descendants: ProcessInfo[]): boolean {
  if (PASS_THROUGH.test(command)) return false;
  if (!isMac()) return tty !== descendants.at(-1)?.tty;
  return (MAC_APPLICATION.test(command) || wasStartedByName(command)) && (!tty || tty !== descendants[0]?.tty);
}
