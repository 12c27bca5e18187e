import { readFileSync } from "node:fs";
import { join } from "node:path";
import type { Edit } from "../../system/editing/edit";
import { append, holdsOnly, member, orEmptyObject, parseObject, remove } from "../../system/editing/json";
import { readText, tilde } from "../../system/files";
import { agentAsset } from "../../system/release";
import { fillScript } from "../install/own-files";
import type { AgentConfigFolder, Extra } from "../install/plan";
import type { Report } from "./reports";

type Name = Report["extension"];

const NAMES: Name[] = ["replies", "permissions"];
const SIGNED = /^\/\/ `beckon setup` writes/;
const FLAGS = "enabledFeatureFlags";
const FLAG = "EXTENSIONS";
const LOADS_OTHERS =
  "This turns on extensions in its settings.json, so it will load any others too, such as a repository's";

const pathOf = (name: Name) => join("extensions", `beckon-${name}`, "extension.mjs");

const scriptOf = (name: Name, { paths }: AgentConfigFolder) =>
  fillScript(readFileSync(agentAsset("copilot", `${name}.js`), "utf8"), { SOCKET: tilde(paths.socket) });

/** The extensions that are turned on, which an update renews along with the hooks. */
export function chosenExtensions(configFolder: AgentConfigFolder): Record<string, string> {
  const isOn = (name: Name) => SIGNED.test(readText(join(configFolder.folder, pathOf(name))) ?? "");
  return Object.fromEntries(NAMES.filter(isOn).map((name) => [pathOf(name), scriptOf(name, configFolder)]));
}

const writing = (name: Name, configFolder: AgentConfigFolder): Edit => ({
  file: join(configFolder.folder, pathOf(name)),
  name: `copilot-${name}`,
  mark: SIGNED,
  snippet: "",
  apply(text) {
    if (text.trim() && !SIGNED.test(text)) throw new Error("it is not Beckon's");
    return scriptOf(name, configFolder);
  },
  undo: (text) => (SIGNED.test(text) ? "" : text),
});

const parse = (text: string) => parseObject(orEmptyObject(text), { comments: true, trailingCommas: true });

/** Copilot CLI loads no extension without this flag, or its experimental mode. */
const enabling = ({ folder }: AgentConfigFolder): Edit => ({
  file: join(folder, "settings.json"),
  name: "copilot-extensions",
  // The flag may be the user's own, so only Beckon's backup shows that Beckon set it.
  mark: /(?!)/,
  snippet: `{ "${FLAGS}": { "${FLAG}": true } }`,
  apply(given) {
    const text = orEmptyObject(given);
    const root = parse(text);
    const flags = member(root, FLAGS);
    const flag = member(flags, FLAG);
    if (flag?.value === true || member(root, "experimental")?.value === true) return given;
    if (!flags) return append(text, root, { [FLAG]: true }, FLAGS);
    if (flag || flags.type !== "object") throw new Error(`its "${FLAGS}" keeps extensions off`);
    return append(text, flags, true, FLAG);
  },
  undo(text) {
    const flags = member(parse(text), FLAGS);
    const flag = member(flags, FLAG);
    if (!flags?.parent || !flag?.parent || flag.value !== true) return text;
    return remove(text, holdsOnly(text, flags, flag.parent) ? flags.parent : flag.parent);
  },
});

const extra = (name: Name, words: Pick<Extra, "title" | "benefit" | "optionHelp" | "describe">): Extra => ({
  name: `copilot-${name}`,
  edit: (configFolder) => writing(name, configFolder),
  needs: enabling,
  remark: () => "Restart any Copilot CLI session that is already running.",
  ...words,
});

export const extras: Extra[] = [
  extra("replies", {
    title: "Replies to Copilot CLI",
    benefit: "Reply, steer and answer questions, for about 70 MB a session",
    optionHelp: "also reply to Copilot CLI and answer its questions (a 70 MB process for each session)",
    describe: (file) =>
      `Reply to Copilot CLI and answer its questions and plans, through ${file}. It runs as a process of about 70 MB for each session. ${LOADS_OTHERS}`,
  }),
  extra("permissions", {
    title: "Copilot CLI's Permissions",
    benefit: "Allow and deny, for 70 MB a session and a grant in each repository",
    optionHelp: "also answer Copilot CLI's permissions (another such process, and a grant in each repository)",
    describe: (file) =>
      `Answer Copilot CLI's permissions, through ${file}. It runs as a process of about 70 MB for each session, and Copilot CLI asks in each repository whether to let it. ${LOADS_OTHERS}`,
  }),
];
