import { basename } from "node:path";

/**
 * How an agent hands a tool's command to a shell. One that wraps it in a script gives the text just before and after it.
 * A "plain" one runs `<shell> -c <command>`, just as it runs its hooks.
 */
export type ShellRule = { before: string; after: string } | "plain";

/** Where an expansion or a redirection makes a command's words differ from its process's arguments. */
const UNPREDICTABLE = /\s\S*[*?$~<>{`]/;
const SEPARATOR = /&&|\|\||[;\n]/g;
const ASSIGNMENTS = /^\s*(\w+=\S*\s+)*/;

/**
 * Only letters and digits are compared. Agents quote a command anew and may redirect its input, and macOS's `ps` drops
 * the bounds between arguments and writes a line break as `\012`.
 */
const bare = (text: string): string => text.replace(/\\0\d\d|\/dev\/null/g, "").replace(/[^\p{L}\p{N}]/gu, "");

/** Whether a process with these arguments is the shell of some tool call, as far as that shows. */
export const isToolShell = (rule: ShellRule, args: string[]): boolean =>
  rule !== "plain" && bare(args.join(" ")).includes(bare(rule.after));

/** Whether a child of the agent with these arguments is running this command. */
export function runsCommand(rule: ShellRule, args: string[], command: string): boolean {
  if (!bare(command)) return false;
  const line = bare(args.join(" "));
  if (rule !== "plain") return line.includes(bare(rule.before) + bare(command) + bare(rule.after));
  return isShellGiven(args, command) || hasBecomeLast(args, command);
}

function isShellGiven([program = "", option = "", ...script]: string[], command: string): boolean {
  return /sh$/.test(program) && /^-\w*c$/.test(option) && bare(script.join(" ")) === bare(command);
}

/** A shell does not start its last command, but turns into it. A script's interpreter then comes first, as in `node npm`. */
function hasBecomeLast(args: string[], command: string): boolean {
  // npm gives itself a title, which takes the place of all its arguments.
  const words = args.join(" ").split(" ");
  const shown = [words, ...(words[1]?.includes("/") ? [words.slice(1)] : [])].map(fromProgram);
  // A separator may be in quotes, so the last command may begin after any of them.
  const starts = [0, ...[...command.matchAll(SEPARATOR)].map(({ index, 0: separator }) => index + separator.length)];
  return starts.some((start) => {
    const last = command.slice(start).replace(ASSIGNMENTS, "").trimEnd();
    if (shown.includes(fromProgram(last.split(" ")))) return true;
    const [fixed = ""] = last.split(UNPREDICTABLE, 1);
    const isTelling = fixed !== last && fixed.includes(" ") && start === starts.at(-1);
    return isTelling && shown.some((each) => each.startsWith(fromProgram(fixed.split(" "))));
  });
}

/** On macOS, `python3` turns into a program named `Python`. */
function fromProgram([program = "", ...rest]: string[]): string {
  const name = basename(program)
    .toLowerCase()
    .replace(/[\d.]+$/, "");
  return bare([name, ...rest].join(" "));
}
