import { spawnSync } from "node:child_process";
import { DISPLAY_SCRIPT } from "../../companion/alerts/desktop/macos";
import * as ghostty from "../../companion/terminals/drivers/ghostty";
import * as iterm2 from "../../companion/terminals/drivers/iterm2";
import * as terminalApp from "../../companion/terminals/drivers/terminal-app";
import { sandbox } from "../support/sandbox";

// Compiling a script reads its application's dictionary, and may launch that application. So `npm test` leaves this out.

async function expectToCompile(script, language = "AppleScript") {
  const compiled = await sandbox().exec("/usr/bin/osacompile", ["-l", language, "-o", "compiled.scpt", "-e", script]);
  expect(compiled).toMatchObject({ code: 0 });
}

const isInstalled = ({ id }) =>
  spawnSync(
    "/usr/bin/osascript",
    [
      "-l",
      "JavaScript",
      "-e",
      `ObjC.import("AppKit"); $.NSWorkspace.sharedWorkspace.URLForApplicationWithBundleIdentifier("${id}").isNil()`,
    ],
    { encoding: "utf8" },
  ).stdout?.trim() === "false";

test("the fallback banner compiles", () => expectToCompile(DISPLAY_SCRIPT, "JavaScript"));

// Terminal is on every Mac, so its scripts cannot be skipped by a check that has gone wrong.
for (const { APP, SCRIPTS } of [terminalApp, iterm2, ghostty]) {
  const isExpected = APP === terminalApp.APP || process.env.BECKON_TEST_NO_SKIPS || isInstalled(APP);
  const testIfThere = isExpected ? test : test.skip;
  testIfThere.each(Object.entries(SCRIPTS))(`${APP.name}: %s compiles`, (_, script) => expectToCompile(script));
}
