import { readdirSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import { strToU8, zipSync } from "fflate";
import { RELEASE } from "../../shared/release";
import { read, sandbox } from "../support/sandbox";
import { addCodeServer } from "./editor";

jest.setTimeout(200_000);

test("setup installs the extension, doctor checks it, an update updates it, and uninstall removes it", async () => {
  const box = sandbox();
  addCodeServer(box);
  const listed = async () => (await box.exec("code-server", ["--list-extensions", "--show-versions"])).stdout;
  box.env.BECKON_HOME = join(box.home, "elsewhere");

  expect((await box.beckon("setup", "--yes", "--no-service")).stdout).toMatch(
    "✓ Install Beckon's extension in code-server",
  );
  expect((await box.beckon("doctor")).stdout).toMatch("Beckon's extension for code-server is installed.");
  const extensions = join(box.home, ".local/share/code-server/extensions");
  const own = readdirSync(extensions).find((name) => name.startsWith(`beckon.beckon-${RELEASE}`));
  const manifest = JSON.parse(read(join(extensions, own, "package.json")));
  expect(manifest.contributes.configuration.properties["beckon.socket"].default).toBe("~/elsewhere/beckon.sock");

  const older = join(box.root, "older.vsix");
  const olderManifest = strToU8(JSON.stringify({ ...manifest, version: "0.0.1" }));
  writeFileSync(older, zipSync({ "extension/package.json": olderManifest, "extension/main.js": strToU8("") }));
  await box.exec("code-server", ["--install-extension", older, "--force"]);
  expect((await box.beckon("doctor")).stdout).toMatch("Beckon's extension for code-server is outdated.");
  const record = join(box.env.BECKON_HOME, "install.json");
  writeFileSync(record, JSON.stringify({ ...JSON.parse(read(record)), updating: true, stopped: true }));
  expect((await box.beckon("update")).stdout).toMatch("Reload any open window of code-server");
  expect(await listed()).toMatch(`beckon.beckon@${RELEASE}`);

  expect((await box.beckon("uninstall", "--yes")).code).toBe(0);
  expect(await listed()).not.toMatch("beckon");
});
