import { cpSync, mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { BASH, ROOT, sandbox } from "../support/sandbox";

test("the tarball's beckon installs a copy of itself, which works with the package gone", async () => {
  const box = sandbox();
  const packed = await box.exec("npm", ["pack", "--ignore-scripts", "--silent", "--pack-destination", box.root], {
    cwd: ROOT,
  });
  await box.exec("tar", ["-xzf", packed.stdout.trim()]);
  // Stands in for the download of the one dependency, so that the suite needs no network.
  const { stdout } = await box.exec("npm", ["ls", "--omit=dev", "--all", "--parseable"], { cwd: ROOT });
  for (const folder of stdout.trim().split("\n").slice(1)) {
    cpSync(folder, join(box.root, "package", folder.slice(ROOT.length)), { recursive: true });
  }

  mkdirSync(join(box.home, ".claude"));
  expect((await box.exec(join(box.root, "package/dist/beckon.js"), ["setup", "--yes"])).code).toBe(0);
  rmSync(join(box.root, "package"), { recursive: true });
  for (const command of ["stop", "start"]) await box.exec(box.paths.launcher, [command]);
  await box.agent("a").hook("PermissionRequest", BASH);
  expect((await box.exec(box.paths.launcher, ["list"])).stdout).toContain("Bash: npm test");
});
