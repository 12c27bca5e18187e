import type { LaunchRule } from "../kit/launch";

export const launchRule: LaunchRule = {
  program: /^claude(\.exe)?$/,
  variables:
    /^(ANTHROPIC_\w+|CLAUDE_CODE_(USE_\w+|OAUTH_TOKEN)|AWS_(PROFILE|REGION|BEARER_TOKEN_BEDROCK)|CLOUD_ML_REGION)$/,
  flags: /^--(strict-mcp-config|restricted|(no-)?chrome|disable-slash-commands)$/,
  values:
    /^--(settings|setting-sources|(fallback-)?model|effort|agents?|plugin-(dir|url)|(append-)?system-prompt-file)$/,
  lists: /^--(add-dir|mcp-config|betas|tools|(dis)?allowed(Tools|-tools))$/,
  texts: /^--(append-)?system-prompt$/,
  unsaved: /^(-[dnrw]|--(debug(-file)?|name|resume|worktree|session-id|permission-mode|from-pr|teleport|autocompact))$/,
  // A terminal such as cmux passes its own hooks this way.
  isFromWrapper: (option, rest) =>
    option === "--settings" && rest.includes('"hooks"') && !/"(env|model|apiKeyHelper|permissions|sandbox)"/.test(rest),
};
