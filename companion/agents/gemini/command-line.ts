import { processes } from "../../system/processes";
import type { HeadlessRule } from "../kit/headless";
import type { LaunchRule } from "../kit/launch";

const PROGRAM = /^gemini(\.js)?$/;

export const headlessRule: HeadlessRule = {
  program: PROGRAM,
  takesValue:
    /^(-[emorw]|--(model|worktree|extensions|output-format|resume|approval-mode|(admin-)?policy|allowed-[a-z-]+|session-(id|file)|include-directories))$/,
  startsPrompt: (word) =>
    /^(-i|--prompt-interactive)(=|$)/.test(word) || (processes.splitsArguments && !word.startsWith("-")),
  // Gemini CLI refuses `-p` together with another prompt, so a `-p` after a prompt is a word of that prompt.
  headlessOptions: ["-p", "--prompt"],
};

export const launchRule: LaunchRule = {
  program: PROGRAM,
  variables:
    /^(GEMINI_(CLI_HOME|API_KEY|MODEL|SANDBOX)|GOOGLE_(API_KEY|APPLICATION_CREDENTIALS|CLOUD_(PROJECT|LOCATION)|GEMINI_BASE_URL|GENAI_USE_\w+))$/,
  flags: /^(-s|--sandbox)$/,
  // Its lists take one word each time, with commas in it.
  values: /^(-[me]|--(model|extensions|(admin-)?policy|allowed-[a-z-]+|include-directories))$/,
  unsaved: headlessRule.takesValue,
};
