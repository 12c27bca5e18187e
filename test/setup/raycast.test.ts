import { existsSync, mkdirSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { open } from "../support/raycast";
import { BECKON, sandbox } from "../support/sandbox";
import { terminal } from "../support/tmux";

// The real `ray develop` runs here, so on a Mac these would hand a throwaway build to the developer's own Raycast.
const testOffMac = process.platform === "darwin" ? test.skip : test;

/** Raycast is an empty folder, and the stand-in for its API. */
function withRaycast() {
  const box = sandbox();
  mkdirSync(box.env.BECKON_RAYCAST, { recursive: true });
  box.standIn("open");
  return box;
}

testOffMac("setup imports the extension, and claims nothing while it has not called", async () => {
  const box = withRaycast();
  const { code, stdout } = await box.beckon("setup", "--yes");
  expect(code).toBe(0);
  expect(existsSync(join(box.home, ".config/raycast/extensions/beckon/agent-status.js"))).toBe(true);
  expect(stdout).toMatch(/1\. In Raycast, run Agent Status.*\n2\. .*"Always".*\n3\. .*hotkey/);
  expect(stdout).toContain("Not confirmed: the extension has not called yet.");
  expect((await box.beckon("doctor")).stdout).toContain("✗ The menu bar has never been heard.");
});

describeWith(["tmux"], "setup on a terminal", () => {
  testOffMac("asks first, and reports success once the extension has called", async () => {
    const box = withRaycast();
    const screen = await terminal(box, [BECKON, "setup"]);
    await screen.shows("Go ahead? [Y/n]");
    expect(existsSync(box.paths.app)).toBe(false);
    await screen.press("Enter");
    await screen.shows("on your PATH? [Y/n]");
    await screen.press("n", "Enter");
    await screen.shows("Waiting for up to two minutes", 50_000);
    await open("agent-status", box);
    await screen.shows("The extension has called the companion");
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
