import { beckonPaths } from "../../../shared/paths";
import { AGENT_LABELS, AGENTS } from "../../agents/index";
import { detectFolders } from "../../agents/install/detect";
import { startCompanion } from "../../app/lifetime";
import { companionStatus } from "../../setup/companion-process";
import { createLog } from "../../system/log";
import { confirm, isInteractive, print } from "../output";
import { demo } from "./demo";
import { list } from "./list";
import { setup } from "./setup";
import { watch } from "./watch";

/** The first run: set up and show the live list, or come as close to that as this machine allows. */
export async function welcome(): Promise<void> {
  const paths = beckonPaths();
  if (!AGENTS.some((agent) => detectFolders(agent).length)) {
    print(`No agent is installed (Beckon looked for ${AGENT_LABELS}), so here is a demo.\n`);
    return demo();
  }
  if (isInteractive()) {
    await setup({ service: true });
    // The live list takes the whole screen, so what setup said is left up until it has been read.
    if ((await companionStatus(paths)) && (await confirm("\nShow the live list?", true))) await watch({});
    return;
  }
  const companion = (await companionStatus(paths)) ? undefined : await startCompanion(paths, createLog(paths.log));
  await list({}).finally(companion?.stop);
  print(
    "\nThere is no terminal to ask in, so no agent was connected. Run `npm start` in one, or `node dist/beckon.js setup --yes`.",
  );
}
