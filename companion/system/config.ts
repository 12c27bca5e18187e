import { statSync } from "node:fs";
import { applyEdits, modify, parse, printParseErrorCode, type ParseError } from "jsonc-parser";
import * as z from "zod";
import { BeckonError } from "../../shared/errors";
import { parseJson } from "../../shared/text";
import { readText, toJson, writeAtomically } from "./files";

const FORMAT_VERSION = 1;

const onOff = (fallback: boolean, about: string) => z.boolean("true or false").default(fallback).describe(about);

const port = "a port from 1024 to 65535, or 0";

export const SETTINGS = {
  "alerts.waiting": onOff(true, "Alert when a session starts waiting"),
  "alerts.finished": onOff(true, "Alert when a turn finishes"),
  "alerts.failed": onOff(true, "Alert when a turn fails"),
  "alerts.sound": onOff(true, "Play a sound with each alert"),
  "menuBar.wake": onOff(true, "Refresh Raycast's menu bar at once, by deeplink"),
  "list.headless": onOff(false, "Also list runs that have no terminal, such as `claude -p`"),
  port: z
    .int(port)
    .refine((value) => value === 0 || (value >= 1024 && value <= 65535), port)
    .default(0)
    .describe("The WebSocket's port on 127.0.0.1; 0 picks a free one and keeps it"),
};

const schema = z.object(SETTINGS);
export type Config = z.infer<typeof schema>;
export type Key = keyof Config;

export const DEFAULTS: Config = schema.parse({});
export const KEYS = Object.keys(SETTINGS) as Key[];

/** Throws if the file is broken. Keys that this release does not know are returned, and left alone. */
export function readConfig(file: string): { config: Config; unknownKeys: string[] } {
  const { version = FORMAT_VERSION, ...values } = flatten(parseFile(file, readText(file) ?? ""));
  if (version !== FORMAT_VERSION) {
    throw broken(
      file,
      `has format version ${JSON.stringify(version)}, and this Beckon reads version ${FORMAT_VERSION}`,
    );
  }
  const { data: config, error } = schema.safeParse(values);
  if (!config) {
    const faults = error.issues.map(({ path: [key], message }) => `${String(key)} must be ${message}`);
    throw broken(file, `has a wrong value: ${faults.join("; ")}`);
  }
  return { config, unknownKeys: Object.keys(values).filter((key) => !Object.hasOwn(SETTINGS, key)) };
}

export function toKey(name: string): Key {
  if (Object.hasOwn(SETTINGS, name)) return name as Key;
  throw new BeckonError("usage", `There is no setting "${name}".`, `The settings are ${KEYS.join(", ")}.`);
}

/** Changes one value, keeping the file's comments, layout and mode. A broken file is refused, not replaced. */
export function writeSetting(file: string, key: Key, input: string): Config[Key] {
  const { data: value, error } = SETTINGS[key].safeParse(parseJson(input) ?? input);
  if (error) {
    throw new BeckonError("usage", `"${input}" is not a value for ${key}.`, `Give ${error.issues[0]?.message}.`);
  }
  readConfig(file);
  const [, bom = "", original = ""] = /^(\uFEFF?)(.*)/s.exec(readText(file) ?? "") ?? [];
  const present = parseFile(file, original);
  const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
  const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
  const set = (text: string, path: string[], to: unknown) =>
    applyEdits(text, modify(text, path, to, { formattingOptions }));

  let text = original.trim() ? original : toJson({});
  if (!("version" in present)) text = set(text, ["version"], FORMAT_VERSION);
  text = set(text, key in present ? [key] : key.split("."), value);
  writeAtomically(file, bom + text, statSync(file, { throwIfNoEntry: false })?.mode);
  return value;
}

function parseFile(file: string, content: string): object {
  const text = content.replace(/^\uFEFF/, "");
  if (text.includes("\0")) throw broken(file, "is not saved as UTF-8");
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) {
    const line = text.slice(0, errors[0].offset).split(/\r\n?|\n/).length;
    throw broken(file, `is not valid JSON (${printParseErrorCode(errors[0].error)} on line ${line})`);
  }
  if (parsed !== undefined && !isObject(parsed)) throw broken(file, "must hold a JSON object");
  const misplaced = KEYS.map((key) => key.split(".")).find(
    ([group = "", member]) => member && parsed && group in parsed && !isObject(parsed[group]),
  );
  if (misplaced) throw broken(file, `has a wrong value: ${misplaced[0]} must be an object`);
  return parsed ?? {};
}

const isObject = (value: unknown): value is Record<string, unknown> =>
  typeof value === "object" && value !== null && !Array.isArray(value);

function flatten(object: object, prefix = ""): Record<string, unknown> {
  return Object.fromEntries(
    Object.entries(object).flatMap(([name, value]: [string, unknown]) =>
      isObject(value) && !Object.hasOwn(SETTINGS, prefix + name)
        ? Object.entries(flatten(value, `${prefix}${name}.`))
        : [[prefix + name, value]],
    ),
  );
}

const broken = (file: string, fault: string) =>
  new BeckonError("bad-config", `${file} ${fault}.`, "Correct the file, or delete it to go back to the defaults.");
