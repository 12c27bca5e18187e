import { readdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { AGENTS } from "../../companion/agents";

// dependency-cruiser checks what each file imports. This checks what each file mentions.

const ROOT = join(__dirname, "../..");
const SOURCES = ["assets", "companion", "shared", "extension/src"]
  .flatMap((folder) => readdirSync(join(ROOT, folder), { recursive: true }).map((file) => join(folder, file)))
  .filter((file) => /\.(tsx?|js|sh)$/.test(file));

/** As written, and with the words of each camel-case name set apart. */
const withWords = (text) => `${text}\n${text.replace(/([a-z])([A-Z])/g, "$1 $2")}`;

const mentions = (pattern, allowed) =>
  SOURCES.filter((file) => !allowed.test(file) && pattern.test(withWords(readFileSync(join(ROOT, file), "utf8"))));

test.each(AGENTS.map(({ name }) => name))("only its folder and the list of agents name %s", (name) => {
  // Another agent may read the variables of a model's maker, such as GEMINI_API_KEY.
  const pattern = new RegExp(`(?<![a-z])${name}(?![a-z]|\\)_\\(API_KEY)`, "i");
  expect(mentions(pattern, /^$/)).toContain(`companion/agents/${name}/index.ts`);
  expect(mentions(pattern, new RegExp(`^companion/agents/(index.ts|${name}/)`))).toEqual([]);
});

test("only an agent's folder names its events and its tools", () => {
  const pattern = /PermissionRequest|(Pre|Post)ToolUse|Session(Start|End)\b|Status(Text|Line)|apply_patch|old_string/;
  expect(mentions(pattern, new RegExp(`^companion/agents/(${AGENTS.map(({ name }) => name).join("|")})/`))).toEqual([]);
});
