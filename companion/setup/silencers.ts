import type { Agent } from "../agents/agent";
import { isAgentsCommand } from "../agents/kit/launch";
import { note, problem, type Advice } from "../system/advice";
import { readProcessTable } from "../system/processes";
import { readShellVariables } from "../system/shell";

const isOn = (value = "") => /^(1|true|yes|on)$/i.test(value);

/** Finds the variables of this shell and the login shell, and the flags of sessions in terminals, that keep an agent from loading Beckon. */
export async function findSilencers(agents: Agent[]): Promise<Advice[]> {
  const variables = { ...process.env, ...(await readShellVariables()) };
  const table = readProcessTable();
  const inTerminals = (await table.find(/^/))?.filter(({ tty }) => tty) ?? [];
  const running = await Promise.all(inTerminals.map(async ({ pid, tty }) => ({ tty, args: await table.args(pid) })));

  return agents.flatMap(({ label, launchRule, silencers = [] }) =>
    silencers.flatMap((name): Advice[] => {
      if (isOn(variables[name]))
        return [problem(`${name} is set, so ${label} does not report to Beckon.`, "Unset it.")];
      const sessions = running.filter(({ args }) => args.includes(name) && isAgentsCommand(args, launchRule));
      return [...new Set(sessions.map(({ tty }) => tty))].map((tty) =>
        note(`${label} on ${tty} runs with ${name}, so it does not report to Beckon.`, `Start it without ${name}.`),
      );
    }),
  );
}
