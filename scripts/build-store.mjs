// Writes dist/store/: the extension with the companion inside it, as one folder that builds by itself.
import { execFileSync } from "node:child_process";
import { cpSync, existsSync, mkdirSync, readdirSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { isBuiltin } from "node:module";
import { dirname, join, relative } from "node:path";
import { format } from "prettier";
import { buildAssets } from "./build-assets.mjs";

const STORE = "dist/store";
/** Raycast supplies the first to its extension, and an editor the second. */
const SUPPLIED = ["react", "vscode"];
const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));
const root = readJson("package.json");
const manifest = readJson("extension/package.json");

function write(file, content) {
  mkdirSync(dirname(join(STORE, file)), { recursive: true });
  writeFileSync(join(STORE, file), typeof content === "string" ? content : `${JSON.stringify(content, null, 2)}\n`);
}
const copy = (from, to) => cpSync(from, join(STORE, to), { recursive: true });
const filesIn = (folder) => readdirSync(folder, { recursive: true }).map((file) => join(folder, file));

/** Where a source file goes. `ray` wants the commands at the top of src/, and nothing outside its folder. */
const placeOf = (file) => join("src", file === "package.json" ? "release.json" : file.replace(/^extension\/src\//, ""));

const packages = new Set();

function rewrite(specifier, file) {
  if (specifier.startsWith(".")) {
    const path = relative(dirname(placeOf(file)), placeOf(join(dirname(file), specifier)));
    return path.startsWith(".") ? path : `./${path}`;
  }
  if (!isBuiltin(specifier)) packages.add(/^(@[^/]+\/)?[^/]+/.exec(specifier)[0]);
  // The CommonJS build of jsonc-parser loads its parts in a way that no bundler can follow, and `ray` has no aliases.
  return specifier === "jsonc-parser" ? "jsonc-parser/lib/esm/main.js" : specifier;
}

rmSync(STORE, { recursive: true, force: true });
const sources = ["extension/src", "shared", "companion"].flatMap(filesIn).filter((file) => /\.tsx?$/.test(file));
for (const file of sources) {
  const imports = /(?<=(?:\bfrom |\bimport ?\(?|\brequire\()")[^" ]+(?="[;)])/g;
  const source = readFileSync(file, "utf8");
  const moved = source.replace(imports, (specifier) => rewrite(specifier, file));
  // `ray lint` runs Prettier, which may wrap an import differently now that its path has another length.
  const mayWrap = moved !== source && /^(} from "|import .{114})/m.test(moved);
  write(placeOf(file), mayWrap ? await format(moved, { ...root.prettier, filepath: file }) : moved);
}
for (const file of filesIn("companion").filter((file) => file.endsWith(".json"))) copy(file, placeOf(file));
write("src/release.json", { version: root.version });

await buildAssets(join(STORE, "assets"));
// Raycast looks for an icon at the top of assets/, and the companion in icons/.
copy("assets/icons", "assets");
for (const icon of readdirSync("assets/icons").filter((name) => name !== "icon.png"))
  rmSync(join(STORE, "assets/icons", icon));
for (const name of ["README.md", "CHANGELOG.md", "ai.yaml", "metadata"])
  if (existsSync(join("extension", name))) copy(join("extension", name), name);

const versions = (names) => Object.fromEntries(names.sort().map((name) => [name, root.devDependencies[name]]));
const types = ["node", ...packages].map((name) => `@types/${name}`).filter((name) => name in root.devDependencies);
write("package.json", {
  ...manifest,
  dependencies: versions([...packages].filter((name) => !SUPPLIED.includes(name))),
  devDependencies: versions([...types, "@raycast/eslint-config", "eslint", "prettier", "typescript"]),
  scripts: { build: "ray build", dev: "ray develop", lint: "ray lint", publish: "npx @raycast/api@latest publish" },
});
const tsconfig = { ...readJson("tsconfig.json"), include: ["src", "raycast-env.d.ts"] };
write("tsconfig.json", await format(JSON.stringify(tsconfig), { ...root.prettier, parser: "json" }));
write(".gitignore", "node_modules\nraycast-env.d.ts\n");
write(".prettierrc", root.prettier);
// The code that runs inside agents is among the assets, as the bundler wrote it.
write(".prettierignore", "assets/agents\n");
write("eslint.config.mjs", 'export { default } from "@raycast/eslint-config";\n');

// npm prunes the project's own lock file to what this folder needs, so both have the same versions.
copy("package-lock.json", "package-lock.json");
const flags = ["--package-lock-only", "--prefer-offline", "--ignore-scripts", "--no-audit", "--no-fund"];
const local = [
  "--global=false",
  "--prefix",
  ".",
  "--dry-run=false",
  "--omit-lockfile-registry-resolved",
  "--loglevel=error",
];
execFileSync("npm", ["install", ...flags, ...local], { cwd: STORE, stdio: ["ignore", "ignore", "inherit"] });
