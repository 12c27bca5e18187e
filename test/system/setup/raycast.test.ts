import { existsSync, readdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../support/needs";
import { open } from "../../support/raycast";
import { installRaycast } from "../../support/raycast-app";
import { BECKON, ROOT, sandbox, write } from "../../support/sandbox";
import { terminal } from "../../support/tmux";

function withRaycast(options = undefined) {
  const box = sandbox();
  return Object.assign(box, installRaycast(box, options));
}

test("a build that fails ends the import at once, with its error", async () => {
  const box = withRaycast();
  await box.beckon("setup", "--yes", "--no-service");
  symlinkSync(join(ROOT, "node_modules"), join(box.paths.app, "node_modules"));
  write(join(box.paths.app, "dist/store/src/agent-status.tsx"), "export default (");
  const { code, stdout } = await box.exec(box.paths.launcher, ["setup", "--yes"]);
  expect([code, stdout]).toEqual([1, expect.stringMatching(/not imported into Raycast: .*Build failed.*agent-status/)]);
});

test.each([
  ["is not running", { running: [] }, "", /Raycast is not running\.\n.*Start Raycast/],
  ["cannot be told", undefined, "exit 1", /cannot notify Raycast/],
])("when Raycast %s, the import does not count as done", async (_, options, openScript, said) => {
  const box = withRaycast(options);
  box.standIn("open", openScript);
  expect(await box.beckon("setup", "--yes")).toMatchObject({ code: 1, stdout: expect.stringMatching(said) });
});

test("a running beta gets the extension, and the released app is not started beside it", async () => {
  const box = withRaycast({ running: ["com.raycast-x.macos"] });
  expect((await box.beckon("setup", "--yes")).stdout).toContain("It was handed to Raycast Beta.");
  expect([...new Set(box.opened().map((args) => args.slice(0, 3).join(" ")))]).toEqual(["-g -b com.raycast-x.macos"]);
});

test("setup imports the extension, keeps its folder, and claims nothing while it has not called", async () => {
  const box = withRaycast();
  const { code, stdout } = await box.beckon("setup", "--yes");
  expect(code).toBe(0);
  expect(existsSync(join(box.home, ".config/raycast/extensions/beckon/agent-status.js"))).toBe(true);
  const given = new URL(box.opened()[0].at(-1)).searchParams.get("cwd");
  await box.beckon("setup", "--yes", "--no-service");
  expect(readdirSync(given)).toEqual(expect.arrayContaining(["package.json", "src", "assets"]));
  expect(stdout).toMatch(/1\. In Raycast, run Agent Status.*\n2\. .*"Always".*\n3\. .*hotkey/);
  expect(stdout).toContain("The menu bar is not on yet.");
  expect((await box.beckon("doctor")).stdout).toContain("✗ The menu bar is not turned on.");
});

describeWith(["tmux"], "setup on a terminal", () => {
  test("asks first, and reports success once the extension has called", async () => {
    const box = withRaycast();
    const screen = await terminal(box, [BECKON, "setup"]);
    await screen.shows("Go ahead? [Y/n]");
    expect(existsSync(box.paths.app)).toBe(false);
    await screen.press("Enter");
    await screen.shows("on your PATH? [Y/n]");
    await screen.press("n", "Enter");
    await screen.shows("Waiting for up to two minutes", 50_000);
    await open("agent-status", box);
    await screen.shows("The menu bar works.");
    expect(existsSync(join(box.home, ".local/bin/beckon"))).toBe(false);
  });

  test.each([["n", "Enter"], ["C-c"]].map((keys) => [keys]))("changes nothing after %j", async (keys) => {
    const box = withRaycast();
    const screen = await terminal(box, [BECKON, "setup"]);
    await screen.shows("Go ahead?");
    await screen.press(...keys);
    await screen.shows(/Nothing was changed\.\n+exit 1/);
    expect(existsSync(box.paths.app)).toBe(false);
  });
});
