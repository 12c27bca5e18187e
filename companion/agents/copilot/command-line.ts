import type { HeadlessRule } from "../kit/headless";
import { parseCommandLine, type Syntax } from "../kit/command-line";
import type { LaunchRule } from "../kit/launch";

const SYNTAX: Syntax = {
  program: /^copilot$/,
  takesValue: /^(-[Cn]|--(model|agent|name|mode|add-dir))$/,
  startsPrompt: (word) => /^(-i|--interactive)(=|$)/.test(word),
};

export const headlessRule: HeadlessRule = {
  program: SYNTAX.program,
  asksForHeadless(args) {
    const { options } = parseCommandLine(args, SYNTAX);
    return ["-p", "--prompt", "--acp"].some((option) => options.has(option));
  },
};

export const launchRule: LaunchRule = {
  program: SYNTAX.program,
  variables: /^(COPILOT_(HOME|MODEL|OFFLINE|GITHUB_TOKEN|PROVIDER_\w+)|GH_(HOST|TOKEN)|GITHUB_TOKEN)$/,
  flags: /^--(experimental|disable-builtin-mcps|disallow-temp-dir|no-(custom-instructions|remote|remote-export))$/,
  values: /^--(model|reasoning-effort|agent|add-dir|plugin-dir|additional-mcp-config|(dis|en)able-mcp-server)$/,
  lists: /^--((allow|deny)-(tool|url)|(available|excluded)-tools|secret-env-vars)$/,
  unsaved: SYNTAX.takesValue,
};
