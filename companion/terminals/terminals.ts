import type { Facts, Terminal } from "../sessions/evidence";
import type { Config } from "../system/keys";
import type { Problems } from "../system/problems";
import { createAutomation, type Grants } from "./automation";
import { foresee, jump } from "./jump";
import { openInTerminal, openInTmux } from "./open";
import { isInView } from "./view";

/** Everything that the companion does with terminals. `save` is called when `grants()` has changed. */
export function createTerminals(stored: Grants, config: () => Config, problems: Problems, save: () => void) {
  const automation = createAutomation(stored, (problem) => {
    problems.set("grants", problem);
    save();
  });
  problems.set("grants", automation.problem());

  return {
    grants: automation.grants,
    jump: (facts: Facts) => jump(facts, automation),
    foresee: (facts: Facts) => foresee(facts, automation),
    isInView: (facts: Facts) => isInView(facts, automation, config()["alerts.awaySeconds"] * 1000),
    openInTmux: (command: string, candidates: Terminal[]) => openInTmux(command, candidates, automation),
    open: (command: string) => openInTerminal(command, config().terminal, automation),
  };
}

export type Terminals = ReturnType<typeof createTerminals>;
