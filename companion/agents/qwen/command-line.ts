import type { HeadlessRule } from "../kit/headless";
import type { LaunchRule } from "../kit/launch";

const PROGRAM = /^(qwen|cli\.js)$/;
const FLAG = /^(-[cdsy]|--(continue|debug|sandbox|yolo|bare|safe-mode|insecure|fork-session|screen-reader))$/;
const TAKES_ONE_WORD = /^(-[mor]|--(model|output-format|resume|session-id|approval-mode|auth-type|max-[a-z-]+))$/;

export const headlessRule: HeadlessRule = {
  program: PROGRAM,
  takesValue: TAKES_ONE_WORD,
  startsPrompt: (word) => /^(-i|--prompt-interactive)(=|$)/.test(word),
  headlessOptions: ["-p", "--prompt", "--acp"],
  // A bare prompt runs headless too. After any other option the words may be that option's, as in `--add-dir a b`.
  isHeadless: ({ options, operands }) =>
    operands.length > 0 && [...options.keys()].every((name) => FLAG.test(name) || TAKES_ONE_WORD.test(name)),
};

export const launchRule: LaunchRule = {
  program: PROGRAM,
  variables: /^(QWEN_(HOME|MODEL)|DASHSCOPE_API_KEY|(OPENAI|ANTHROPIC|GEMINI)_(API_KEY|BASE_URL|MODEL))$/,
  flags: /^(-s|--sandbox)$/,
  values: /^(-m|--((fallback-)?model|auth-type|openai-base-url|proxy|mcp-config|sandbox-image|output-style))$/,
  lists: /^(-e|--(extensions|allowed-[a-z-]+|(core|exclude)-tools|include-directories|add-dir))$/,
  texts: /^--((append-)?system-prompt|openai-api-key)$/,
  unsaved: headlessRule.takesValue,
};
