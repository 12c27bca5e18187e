// Runs ShellCheck on the shell files, on the hook script as setup writes it, and on the shell that is in strings.
// A string counts as shell if it follows "-c" in a list of arguments, or has the comment /* sh */ before it. That
// comment can hold a directive, as in /* sh disable=SC2016 */.
import { spawnSync } from "node:child_process";
import { mkdirSync, mkdtempSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { createRequire } from "node:module";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { build } from "esbuild";
import ts from "typescript";

/** Stands for each `${value}` of a template. It is valid as a command, as an argument and as an exit status. */
const PLACEHOLDER = "0";

const read = (file) => readFileSync(file, "utf8");
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((name) => join(folder, name));

const MARK = /\/\* sh( disable=[\w,]+)? \*\//;
const markOf = (node) => MARK.exec(node.getFullText().slice(0, node.getLeadingTriviaWidth()));

function isShell(node) {
  if (!ts.isStringLiteralLike(node) && !ts.isTemplateExpression(node)) return false;
  const siblings = ts.isArrayLiteralExpression(node.parent) ? node.parent.elements : [];
  return markOf(node) || siblings[siblings.indexOf(node) - 1]?.text === "-c";
}

function textOf(node) {
  if (!ts.isTemplateExpression(node)) return node.text;
  const pieces = [node.head, ...node.templateSpans.map(({ literal }) => literal)];
  return pieces.map(({ text }) => text).join(PLACEHOLDER);
}

function shellInStrings(file) {
  const source = ts.createSourceFile(file, read(file), ts.ScriptTarget.Latest, true);
  const scripts = [];
  function visit(node) {
    if (isShell(node)) {
      const { line, character } = source.getLineAndCharacterOfPosition(node.getStart());
      const directives = `# shellcheck shell=sh${markOf(node)?.[1] ?? ""}`;
      scripts.push({ name: `${file}:${line + 1}:${character + 1}`, text: `${directives}\n${textOf(node)}\n` });
    }
    ts.forEachChild(node, visit);
  }
  visit(source);
  return scripts;
}

async function generatedHookScript(scratch) {
  const outfile = join(scratch, "hook-script.cjs");
  await build({
    entryPoints: ["companion/setup/hook-script.ts"],
    outfile,
    bundle: true,
    platform: "node",
    mainFields: ["module", "main"],
    logLevel: "error",
  });
  const { hookScript } = createRequire(import.meta.url)(outfile);
  return { name: "hook.sh, as setup writes it", text: hookScript(read("assets/hook.sh")) };
}

const scratch = mkdtempSync(join(tmpdir(), "beckon-shell-"));
process.on("exit", () => rmSync(scratch, { recursive: true }));

const shellFiles = [...filesIn("assets").filter((file) => file.endsWith(".sh")), ...filesIn(".ci")];
const sources = ["companion", "shared", "extension/src", "scripts"].flatMap(filesIn);
const scripts = [
  ...shellFiles.map((name) => ({ name, text: read(name) })),
  await generatedHookScript(scratch),
  ...sources.filter((file) => /\.(tsx?|m?js)$/.test(file)).flatMap(shellInStrings),
];
for (const { name, text } of scripts) {
  mkdirSync(dirname(join(scratch, name)), { recursive: true });
  writeFileSync(join(scratch, name), text);
}

const names = scripts.map(({ name }) => name);
const { error, status } = spawnSync("shellcheck", ["--norc", ...names], { cwd: scratch, stdio: "inherit" });
if (error) {
  console.error(`ShellCheck could not be run (${error.code}).`);
  console.error("Install it with `brew install shellcheck` or `sudo apt-get install shellcheck`.");
}
process.exitCode = status ?? 1;
