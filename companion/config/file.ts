import { applyEdits, modify, parse, type ParseError } from "jsonc-parser";
import { BeckonError, toProblem, type Problem } from "../../shared/errors";
import { isObject, parseJson, withoutBom } from "../../shared/text";
import { describeFault } from "../system/editing/json";
import { readText, rewrite, toJson } from "../system/files";
import { KEYS, schemaWith, SETTINGS, WHEN_IN_DOUBT, type Config, type Key } from "./settings";

const FORMAT_VERSION = 1;

/** The name of the object that holds a setting, such as "alerts". Empty for a setting at the top of the file. */
const groupOf = (key: Key) => key.split(".").slice(0, -1).join(".");
const GROUPS = [...new Set(KEYS.map(groupOf))].filter(Boolean);

export function openConfigFile(file: string, terminalNames: string[]) {
  const schema = schemaWith(terminalNames);

  /** Throws if the file cannot be parsed. A wrong value costs only its own setting, and is named in `problem`. */
  function read(): { config: Config; unknownKeys: string[]; problem?: Problem } {
    // A save that failed halfway leaves this, and says nothing of what the user had turned off.
    if (readText(file)?.trim() === "") throw broken(file, "is empty");
    const values = readValues(file);
    const wrongGroups = GROUPS.filter((group) => group in values);
    const issues = schema.safeParse(values).error?.issues ?? [];
    const isWrong = (key: Key) => issues.some(({ path }) => path[0] === key) || wrongGroups.includes(groupOf(key));
    const standIns: Partial<Config> = WHEN_IN_DOUBT;
    const config = schema.parse(Object.fromEntries(KEYS.map((key) => [key, (isWrong(key) ? standIns : values)[key]])));
    const unknownKeys = Object.keys(values).filter((key) => !Object.hasOwn(SETTINGS, key) && !GROUPS.includes(key));

    const faults = [
      ...wrongGroups.map((group) => `${group} must be an object, so none of its settings is read`),
      ...issues.map(({ path, message }) => {
        const key = toKey(String(path[0]));
        return `${key} must be ${message}, so it counts as ${JSON.stringify(config[key])}`;
      }),
    ];
    if (!faults.length) return { config, unknownKeys };
    return { config, unknownKeys, problem: toProblem(broken(file, `has a wrong value: ${faults.join("; ")}`)) };
  }

  function check<K extends Key>(key: K, input: string): Config[K] {
    const { data, error } = schema.shape[key].safeParse(parseJson(input) ?? input);
    if (!error) return data as Config[K];
    throw new BeckonError("usage", `"${input}" is not a value for ${key}.`, `Give ${error.issues[0]?.message}.`);
  }

  /** Changes one value, keeping the file's comments, layout and mode. A file that cannot be parsed is refused. */
  function write(key: Key, input: string): Config[Key] {
    const value = check(key, input);
    if (groupOf(key) in readValues(file)) throw broken(file, `has a wrong value: ${groupOf(key)} must be an object`);
    const original = withoutBom(readText(file) ?? "");
    const present = parseFile(file, original);
    const indent = /^[ \t]+(?=")/m.exec(original)?.[0] ?? "  ";
    const formattingOptions = { insertSpaces: !indent.includes("\t"), tabSize: indent.length };
    const set = (text: string, path: string[], to: unknown) =>
      applyEdits(text, modify(text, path, to, { formattingOptions }));

    let text = original.trim() ? original : toJson({});
    if (!("version" in present)) text = set(text, ["version"], FORMAT_VERSION);
    rewrite(file, set(text, key in present ? [key] : key.split("."), value));
    return value;
  }

  return { file, read, check, write, terminalChoices: schema.shape.terminal.unwrap().out.options };
}

export type ConfigFile = ReturnType<typeof openConfigFile>;

export function toKey(name: string): Key {
  if (Object.hasOwn(SETTINGS, name)) return name as Key;
  throw new BeckonError("usage", `There is no setting "${name}".`, `The settings are ${KEYS.join(", ")}.`);
}

/** The file's values by their dotted names. A group is among them only if it is not an object. */
function readValues(file: string): Record<string, unknown> {
  const { version = FORMAT_VERSION, ...values } = flatten(parseFile(file, readText(file) ?? ""));
  if (version === FORMAT_VERSION) return values;
  throw broken(file, `has format version ${JSON.stringify(version)}, and this Beckon reads version ${FORMAT_VERSION}`);
}

function parseFile(file: string, content: string): object {
  const text = withoutBom(content);
  if (text.includes("\0")) throw broken(file, "is not saved as UTF-8");
  const errors: ParseError[] = [];
  const parsed: unknown = parse(text, errors, { allowTrailingComma: true, allowEmptyContent: true });
  if (errors[0]) throw broken(file, `is not valid JSON (${describeFault(text, errors[0])})`);
  if (parsed !== undefined && !isObject(parsed)) throw broken(file, "must hold a JSON object");
  return parsed ?? {};
}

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
  new BeckonError("bad-config", `${file} ${fault}.`, {
    advice: "Correct the file, or delete it to go back to the defaults.",
    action: { name: "edit-config" },
  });
