import type { HeadlessRule } from "../kit/headless";
import type { LaunchRule } from "../kit/launch";

export const headlessRule: HeadlessRule = {
  program: /^copilot$/,
  takesValue: /^(-[Cn]|--(model|agent|name|mode|add-dir))$/,
  startsPrompt: (word) => /^(-i|--interactive)(=|$)/.test(word),
  headlessOptions: ["-p", "--prompt", "--acp"],
};

export const launchRule: LaunchRule = {
  program: headlessRule.program,
  variables: /^(COPILOT_(HOME|MODEL|OFFLINE|GITHUB_TOKEN|PROVIDER_\w+)|GH_(HOST|TOKEN)|GITHUB_TOKEN)$/,
  flags: /^--(experimental|disable-builtin-mcps|disallow-temp-dir|no-(custom-instructions|remote|remote-export))$/,
  values: /^--(model|reasoning-effort|agent|add-dir|plugin-dir|additional-mcp-config|(dis|en)able-mcp-server)$/,
  lists: /^--((allow|deny)-(tool|url)|(available|excluded)-tools|secret-env-vars)$/,
  unsaved: headlessRule.takesValue,
};
