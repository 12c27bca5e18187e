import { existsSync } from "node:fs";
import { beckonPaths } from "../../../shared/paths";
import { printable } from "../../../shared/text";
import { AGENT_LABELS } from "../../agents/index";
import { findConnections } from "../../setup/connections";
import { planConnect, planDisconnect, planSetup, planUninstall, planUpdate } from "../../setup/plans";
import { findRaycast } from "../../setup/raycast";
import { updateRecord } from "../../setup/record";
import { tilde } from "../../system/files";
import { lockHolder } from "../../system/lock";
import { confirm, print } from "../output";
import { runPlan, type Consent } from "../plan";
import { guideThroughRaycast } from "../raycast-steps";
import { walkthrough } from "../walkthrough";

const FOLDER_PROMPT =
  "macOS may ask for access to a folder such as Documents when a session runs there. Beckon reads it for the git branch, and works without.";
const WHY_TEST = "so that you are there if the system asks for a permission";

export async function setup(
  { service, ...consent }: Consent & { service: boolean },
  extras: string[] = [],
): Promise<void> {
  const paths = beckonPaths();
  const results = await runPlan("Setup", await planSetup(paths, { service, extras }), consent);
  if (!results) return;
  if (results.some(({ action, problem }) => action.name === "import-extension" && !problem))
    await guideThroughRaycast(paths, !consent.yes);

  print();
  const connections = findConnections(paths);
  if (!connections.length) print(`No agent was found. Install one of ${AGENT_LABELS}, then run setup again.`);
  for (const { agent, folder, skipped } of connections.filter(({ skipped }) => skipped))
    print(
      printable(`${tilde(folder)} was left out, since you have ${skipped} it. `) +
        `To use it: \`beckon connect ${agent} <folder>\`.`,
    );
  if (process.platform === "darwin") print(FOLDER_PROMPT);

  if (!service) {
    const restart = "Restart Beckon to use this copy: `beckon stop`, then `beckon start`.";
    return print((await lockHolder(paths.locks)) ? restart : "Nothing was started. Run `beckon start`.");
  }
  if (consent.yes) print(`\`beckon doctor --walkthrough\` tries a test wait, ${WHY_TEST}.`);
  else if (await confirm(`Try a test wait now, ${WHY_TEST}?`, true)) await walkthrough();
  print("`beckon list` shows your sessions, and `beckon doctor` checks the installation.");
}

export async function connect(agent: string, folder: string | undefined, consent: Consent): Promise<void> {
  await runPlan("Connect", await planConnect(beckonPaths(), agent, folder), consent);
}

export async function disconnect(agent: string, folder: string | undefined, consent: Consent): Promise<void> {
  const results = await runPlan("Disconnect", await planDisconnect(beckonPaths(), agent, folder), consent);
  if (results?.some(({ problem }) => !problem)) print("\nSessions that are already listed stay until they end.");
}

export async function update(): Promise<void> {
  const paths = beckonPaths();
  const steps = await planUpdate(paths);
  if (!steps.length) return;
  updateRecord(paths, () => ({ updating: true }));
  await runPlan("Update", steps, { yes: true });
  updateRecord(paths, () => ({ updating: undefined }));
}

export async function uninstall({ yes, purge = false }: { yes?: boolean; purge?: boolean }): Promise<void> {
  const results = await runPlan("Uninstall", await planUninstall(beckonPaths(), { purge }), { yes }, false);
  if (!results) return;
  if (!purge && existsSync(beckonPaths().home))
    print("\nWith --purge, the settings, the state and the log are removed too.");
  if (findRaycast()) print("\nThe Raycast extension stays. Remove it in Raycast's Settings > Extensions.");
}
