import type { NamedDialog } from "../kit/screen-dialogs";

/** The mark on a menu's chosen option, which a list in a reply lacks. A screen reader gets a word for it. */
export const CUE = "(●|[(]checked[)]) +[0-9][.] ";

/** Ctrl-C or Ctrl-D adds a line below the dialog. */
const END = String.raw`(?: Press Ctrl\+[CD] again to exit\.)?$`;

const menu = ({ source }: RegExp) => new RegExp(`${source}${END}(?<=${CUE}.{1,250})`);

export const LOOP: NamedDialog = {
  name: "loop",
  kind: "question",
  message: "A potential loop was detected. Keep loop detection enabled?",
  pattern: menu(/1\. Keep loop .{1,40} 2\. Disable loop[^.]{1,30}/),
};

/** The dialogs that hold up a turn with no hook and no change of title. A narrow pane cuts a long option short. */
export const DIALOGS: NamedDialog[] = [
  {
    name: "usage-limit",
    kind: "question",
    message: "Usage limit reached. How should Gemini CLI go on?",
    pattern: menu(/Usage limit reached for .{1,450} 1\. .{1,200} \d\. Stop(?: - Abort[^.]{0,10})?/),
  },
  {
    name: "model-unavailable",
    kind: "question",
    message: "The model is unavailable. How should Gemini CLI go on?",
    pattern: menu(/1\. (?:Keep trying|Switch to ).{1,200}\d\. Stop/),
  },
  LOOP,
  {
    name: "verification",
    kind: "question",
    message: "Verify your account to go on.",
    pattern: menu(/1\. Verify your account (?:\S+ )?2\. Change authentication/),
  },
];
