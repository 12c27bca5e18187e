// Packs the extension for VS Code and its forks. A .vsix is a zip, and users may inspect it, so it is not minified.
import { existsSync, readdirSync, readFileSync, writeFileSync } from "node:fs";
import { build } from "esbuild";
import { strToU8, zipSync } from "fflate";

const SOURCE = "companion/editors/inside";
const AGENTS = "companion/agents";
/** A fixed date makes the same source give the same file. */
const MADE_AT = new Date(2020, 0, 1);

const readJson = (file) => JSON.parse(readFileSync(file, "utf8"));

export async function buildEditorExtension(file) {
  const manifest = { ...readJson(`${SOURCE}/manifest.json`), version: readJson("package.json").version };
  const panels = readdirSync(AGENTS)
    .map((agent) => `${AGENTS}/${agent}/panel.json`)
    .filter(existsSync)
    .map(readJson);
  const { outputFiles } = await build({
    entryPoints: [`${SOURCE}/main.ts`],
    write: false,
    bundle: true,
    platform: "node",
    target: "node18",
    external: ["vscode"],
    define: { PANELS: JSON.stringify(panels) },
    logLevel: "warning",
  });
  const files = {
    "extension.vsixmanifest": strToU8(vsixManifest(manifest)),
    "extension/package.json": strToU8(JSON.stringify(manifest, null, 2)),
    "extension/main.js": outputFiles[0].contents,
    "extension/icon.png": readFileSync("assets/icons/icon.png"),
    "extension/LICENSE.txt": readFileSync("LICENSE"),
  };
  writeFileSync(file, zipSync(files, { mtime: MADE_AT }));
}

const vsixManifest = ({ name, version, publisher, displayName }) => `<?xml version="1.0" encoding="utf-8"?>
<PackageManifest Version="2.0.0" xmlns="http://schemas.microsoft.com/developer/vsx-schema/2011">
  <Metadata>
    <Identity Language="en-US" Id="${name}" Version="${version}" Publisher="${publisher}"/>
    <DisplayName>${displayName}</DisplayName>
  </Metadata>
  <Installation><InstallationTarget Id="Microsoft.VisualStudio.Code"/></Installation>
  <Assets><Asset Type="Microsoft.VisualStudio.Code.Manifest" Path="extension/package.json" Addressable="true"/></Assets>
</PackageManifest>
`;
