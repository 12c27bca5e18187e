import { join } from "node:path";
import { isDeepStrictEqual } from "node:util";
import { parse, TomlError } from "smol-toml";
import * as z from "zod";
import { orUndefined } from "../../../shared/errors";
import { lineEndOf, readUsersFile, type Edit } from "../../system/editing/edit";
import type { AgentConfigFolder } from "../install/plan";
import { lenient } from "../kit/fields";

// No TOML library keeps a file's layout. So each edit tries a few changes to the text, and takes the first that parses
// to the same settings, apart from the setting that is being changed.

export const configFile = ({ folder }: AgentConfigFolder): string => join(folder, "config.toml");

function parseToml(text: string) {
  try {
    return parse(text, { integersAsBigInt: "asNeeded" });
  } catch (cause) {
    // The parser's message quotes the line, which may hold a token.
    throw new Error(`it is not valid TOML${cause instanceof TomlError ? ` (line ${cause.line})` : ""}`, { cause });
  }
}

const trust = z.object({ trusted_hash: lenient(z.string()), enabled: lenient(z.boolean()) });
const settings = z.object({
  notify: z.unknown().optional(),
  tui: lenient(z.object({ terminal_title: lenient(z.array(z.string())) })),
  features: lenient(z.object({ hooks: lenient(z.boolean()) })),
  hooks: lenient(z.object({ state: lenient(z.record(z.string(), trust)) })),
});

export const readSettings = (text: string) => settings.parse(parseToml(text));

/** The first candidate in which one setting has this value, and all others are as in the text. */
function choose(text: string, candidates: string[], [key, member]: [string, string?], value: unknown) {
  function split(toml: string): [unknown, unknown, unknown] {
    const { [key]: own, ...others } = parseToml(toml);
    if (!member) return [own, others, undefined];
    const { [member]: found, ...siblings } = z.record(z.string(), z.unknown()).parse(own ?? {});
    return [found, others, siblings];
  }
  const [, ...rest] = split(text);
  return candidates.find((candidate) => orUndefined(() => isDeepStrictEqual(split(candidate), [value, ...rest])));
}

function noRoom(): never {
  throw new Error("Beckon cannot tell how to change it safely");
}

const toToml = (items: string[]) => `[${items.map((item) => JSON.stringify(item)).join(", ")}]`;

/** The text with each match, one at a time, replaced. */
const eachReplaced = (text: string, pattern: RegExp, by: (match: string) => string): string[] =>
  [...text.matchAll(pattern)].map(
    ({ 0: match, index }) => text.slice(0, index) + by(match) + text.slice(index + match.length),
  );

const DEFAULT_TITLE = ["activity", "thread-name", "project-name"];
const ID = "session-id";
const TITLE: [string, string] = ["tui", "terminal_title"];
const TITLE_LINE = `terminal_title = ${toToml([...DEFAULT_TITLE, ID])} # added by Beckon`;

/** An empty list turns the title off, which is the user's choice. */
function wantsIdInTitle(text: string): boolean {
  const items = readSettings(text).tui?.terminal_title ?? DEFAULT_TITLE;
  return items.length > 0 && !items.some((item) => item === ID || item === "thread-id");
}

export const titleEdit = (configFolder: AgentConfigFolder): Edit => ({
  file: configFile(configFolder),
  name: "title",
  mark: /"session-id"\] # added by Beckon/,
  snippet: `[tui]\n${TITLE_LINE}`,
  apply(text) {
    if (!wantsIdInTitle(text)) return text;
    const items = readSettings(text).tui?.terminal_title;
    const eol = lineEndOf(text);
    const lastItem = new RegExp(`(["'])${items?.at(-1)?.replace(/\W/g, "\\$&")}\\1`, "g");
    const candidates = items
      ? eachReplaced(text, lastItem, (last) => `${last}, "${ID}"`)
      : [
          ...eachReplaced(text, /^[ \t]*\[[ \t]*tui[ \t]*\].*/gm, (header) => header + eol + TITLE_LINE),
          `${text}${eol}[tui]${eol}${TITLE_LINE}${eol}`,
          `tui.${TITLE_LINE}${eol}${text}`,
        ];
    return choose(text, candidates, TITLE, [...(items ?? DEFAULT_TITLE), ID]) ?? noRoom();
  },
  undo(text) {
    const items = readSettings(text).tui?.terminal_title;
    const eol = lineEndOf(text);
    if (!items?.includes(ID)) return text;
    const lines = [`${eol}[tui]${eol}${TITLE_LINE}${eol}`, `tui.${TITLE_LINE}${eol}`, eol + TITLE_LINE];
    const withoutItem = eachReplaced(text, /,\s*"session-id"|"session-id",?\s*/g, () => "");
    const others = items.filter((item) => item !== ID);
    const withoutLine = lines.map((line) => text.replace(line, ""));
    return choose(text, withoutLine, TITLE, undefined) ?? choose(text, withoutItem, TITLE, others) ?? noRoom();
  },
});

/** `notify` gets its payload as an argument, and the hook script takes it on standard input. */
const notifyProgram = ({ command }: AgentConfigFolder): string[] => [
  "/bin/sh",
  "-c",
  `printf %s "$1" | { ${command("notify")}; }`,
  "beckon",
];

export function hasOtherNotify(configFolder: AgentConfigFolder): boolean {
  const { notify } = readSettings(readUsersFile(configFile(configFolder)));
  return !isDeepStrictEqual(notify, notifyProgram(configFolder));
}

export function notifyEdit(configFolder: AgentConfigFolder): Edit {
  const program = notifyProgram(configFolder);
  const line = `notify = ${toToml(program)}`;
  return {
    file: configFile(configFolder),
    name: "notify",
    mark: /codex notify 2>/,
    snippet: line,
    apply: (text) =>
      readSettings(text).notify === undefined
        ? (choose(text, [line + lineEndOf(text) + text], ["notify"], program) ?? noRoom())
        : text,
    undo(text) {
      if (!isDeepStrictEqual(readSettings(text).notify, program)) return text;
      const withoutLine = eachReplaced(text, /^notify\s*=[^]*?"beckon",?\s*\].*(\r?\n|$)/gm, () => "");
      return choose(text, withoutLine, ["notify"], undefined) ?? noRoom();
    },
  };
}
