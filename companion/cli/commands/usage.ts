import { remedyFields } from "../../../shared/errors";
import { printable } from "../../../shared/text";
import { currentLimits, describeLimits } from "../../../shared/wording";
import { AGENTS } from "../../agents/index";
import { detectFolders } from "../../agents/install/detect";
import { fetchSnapshot } from "../client";
import { print, printJson } from "../output";

export async function usage({ json }: { json?: boolean }): Promise<void> {
  const { limits, sessions } = await fetchSnapshot();
  const context = sessions.flatMap(({ id, title, contextPercent }) =>
    contextPercent === undefined ? [] : [{ id, title, contextPercent }],
  );
  if (json) return printJson({ limits, context });
  print(printable(describeLimits(limits).join("\n")) || "No limits are known.");
  for (const { title, contextPercent } of context) print(`${printable(title)}: ${contextPercent}% of its context`);
  const isKnown = (name: string) => currentLimits(limits).some(({ agent }) => agent === name);
  const inUse = AGENTS.filter(
    (each) => !limits.length || detectFolders(each).length || sessions.some(({ agent }) => agent === each.name),
  );
  for (const { name, usageHint } of inUse) if (usageHint && !isKnown(name)) print(remedyFields(usageHint).remedy);
}
