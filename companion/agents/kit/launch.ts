import { createHash } from "node:crypto";
import { basename } from "node:path";
import type { Launch } from "../../sessions/evidence";

/** Which of an agent's variables and options choose its account, its settings, and what it may reach. */
export interface LaunchRule {
  /** The name of the agent's executable or script. */
  program: RegExp;
  variables: RegExp;
  /** Options with no value, with one, and with all the words up to the next option. */
  flags?: RegExp;
  values?: RegExp;
  lists?: RegExp;
  /** Options whose value is the user's prose or a secret. */
  texts?: RegExp;
  /** Options that take a word and are not repeated on resuming. They are named so that their word is not taken for a prompt. */
  unsaved?: RegExp;
  /** Words that are no prompt, such as a subcommand. */
  operands?: RegExp;
  /** Whether a wrapper added this option, and will add it again. `rest` is the command line from there on. */
  isFromWrapper?(option: string, rest: string): boolean;
}

const PLACEHOLDER = "<not saved>";
const SECRET_NAME = /KEY|TOKEN|SECRET|PASSWORD|HEADERS/;
/** JSON, a setting that holds a secret or prose, and a URL with a password or a query. */
const PRIVATE_VALUE = /[{\n]|^(?=.*=).*(key|token|secret|password|header|instructions|prompt|\.env)|:\/\/\S*[@?]/i;
const PATH = /^@?(\.{0,2}\/.*|[^=:]+\.(json|md|toml))$/;

export const digestOf = (secret: string): string => createHash("sha256").update(secret).digest("hex").slice(0, 6);

/** Whether a process is the agent, or a script that Node or Bun runs to start it. */
export function isAgentsCommand(args: string[], { program }: LaunchRule): boolean {
  const [first = "", ...others] = args.map((arg) => basename(arg));
  return /^(node|bun)/.test(first) ? others.some((name) => program.test(name)) : program.test(first);
}

/** `isSplit`: the arguments came with their quotes dropped, as on macOS. */
export function readLaunch(rule: LaunchRule, args: string[], env: Record<string, string>, isSplit: boolean): Launch {
  const chosen = Object.entries(env).filter(([name, value]) => value && rule.variables.test(name));
  const isSecret = ([name, value]: [string, string]) => SECRET_NAME.test(name) || PRIVATE_VALUE.test(value);
  const options = optionsIn(args, rule, isSplit);
  return {
    variables: Object.fromEntries(chosen.filter((each) => !isSecret(each))),
    digests: Object.fromEntries(chosen.filter(isSecret).map(([name, value]) => [name, digestOf(value)])),
    options: options.flatMap(({ name, values = [PLACEHOLDER] }) => [name, ...values]),
    withheld: options.flatMap(({ name, values }) => (values ? [] : name)),
    paths: options
      .flatMap(({ values = [] }) => values.flatMap((value) => value.split(",")))
      .flatMap((value) => PATH.exec(value)?.[1] ?? []),
  };
}

/** The options that the rule names. One has no `values` if they must not be saved, or cannot be told for sure. */
function optionsIn(args: string[], rule: LaunchRule, isSplit: boolean): { name: string; values?: string[] }[] {
  const words = args.slice(args.findIndex((arg) => rule.program.test(basename(arg))) + 1);
  const own = words.includes("--") ? words.slice(0, words.indexOf("--")) : words;
  const found = [];
  let mayBeInPrompt = false;

  for (const { name, joined, following, rest } of groupsOf(own)) {
    const isList = rule.lists?.test(name);
    const isText = rule.texts?.test(name);
    const takesValue = isList || isText || rule.values?.test(name);
    const isKnown = takesValue || rule.unsaved?.test(name);
    const wanted = isList ? following.length : 1;
    const taken = joined.length || !isKnown ? 0 : wanted;
    const values = [...joined, ...following.slice(0, taken)];
    // A list swallows a prompt that follows it.
    const hasProse = isText || (isList && values.slice(1).some((value) => isProse(value, isSplit)));
    if ((takesValue || rule.flags?.test(name)) && !rule.isFromWrapper?.(name, rest)) {
      const isSaved = !hasProse && !mayBeInPrompt && values.every(canBeSaved);
      found.push({ name, values: isSaved ? values : undefined });
    }
    const unexplained = [...(isKnown ? [] : joined), ...following.slice(taken)];
    mayBeInPrompt ||= isSplit && (hasProse || unexplained.some((word) => !rule.operands?.test(word)));
  }
  return found;
}

interface Group {
  name: string;
  /** The value of `--name=value` or `-nvalue`. */
  joined: string[];
  following: string[];
  /** The command line from this option on. */
  rest: string;
}

/** Each option, with the words up to the next. The words before the first option come under an empty name. */
function groupsOf(words: string[]): Group[] {
  const groups: Group[] = [{ name: "", joined: [], following: [], rest: "" }];
  words.forEach((word, i) => {
    const [, name, value] = /^(--[\w-]+)(?:=(.*))?$/s.exec(word) ?? /^(-\w)=?(.*)/s.exec(word) ?? [];
    if (name) groups.push({ name, joined: value ? [value] : [], following: [], rest: words.slice(i).join(" ") });
    else groups.at(-1)?.following.push(word);
  });
  return groups;
}

/** As opposed to a path, or a tool's name or rule. */
const isProse = (value: string, isSplit: boolean) => (isSplit ? /^\p{Ll}+$/u : /^[^(/]*\s/).test(value);

const countOf = (marks: RegExp, text: string) => text.match(marks)?.length ?? 0;

/** A value such as `Bash(git push:*)` that was split at its space cannot be put together again for sure. */
const isWhole = (value: string) =>
  countOf(/[([]/g, value) === countOf(/[)\]]/g, value) && countOf(/"/g, value) % 2 === 0;

const canBeSaved = (value: string) => !PRIVATE_VALUE.test(value) && isWhole(value);
