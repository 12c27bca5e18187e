import { symlinkSync } from "node:fs";
import os from "node:os";
import { join } from "node:path";
import { checkVersions } from "../../../companion/setup/agent-versions";
import { claude } from "../../../companion/agents/claude";
import { gemini } from "../../../companion/agents/gemini";
import { sandbox, write } from "../../support/sandbox";

afterEach(() => jest.restoreAllMocks());

const testedVersions = [
  { from: "1.9.0", to: "1.19.5" },
  { from: "2.2.5", to: "2.2.5" },
];
const TESTED = "Beckon was tested with 1.9.0 to 1.19.5 and 2.2.5.";

test.each([
  ["echo '1.10.0 (Agent)'", "ok", "Agent 1.10.0 is among the tested versions."],
  ["echo 'agent v2.2.5'", "ok", "Agent 2.2.5 is among the tested versions."],
  ["echo 'Agent CLI 1.19.10.'", "note", `Agent 1.19.10 is untested. ${TESTED}`],
  ["echo 'agent-cli 3.0.0-alpha.2'", "note", `Agent 3.0.0-alpha.2 is untested. ${TESTED}`],
  ["echo 1.8.77", "note", `Agent 1.8.77 is older than any tested version. ${TESTED}`],
  ["echo local", "note", `Agent's version is unknown: made-up-agent does not name it. ${TESTED}`],
  ["exit 3", "note", expect.stringMatching(/^Agent's version is unknown: .*made-up-agent failed \(3\)/)],
  [undefined, "note", `Agent's version is unknown: made-up-agent is not on your shell's PATH. ${TESTED}`],
])("an agent that only the login shell finds, and that runs `%s`", async (script, level, message) => {
  const box = sandbox();
  if (script) box.standIn("made-up-agent", script);
  // The start-up files print a greeting, and leave a program running.
  box.standIn("shell", `echo Hello; export PATH=${box.bin}; eval "$4"; exec /bin/sleep 600`);
  jest.spyOn(os, "userInfo").mockReturnValue({ shell: join(box.bin, "shell") });
  const agent = { label: "Agent", program: "made-up-agent", testedVersions };
  expect(await checkVersions([agent])).toMatchObject([{ level, message }]);
});

test("doctor names each connected agent's version, and does not start Gemini CLI for it", async () => {
  const box = sandbox();
  for (const folder of [".claude", ".gemini"]) write(join(box.home, folder, "settings.json"), {});
  const [{ to }] = claude.testedVersions;
  box.standIn("claude", `echo '${to} (Claude Code)'`);
  const installed = join(box.root, "node_modules", gemini.npmPackage);
  const calls = box.standIn("gemini", "", join(installed, "bundle/gemini.js"));
  write(join(installed, "package.json"), { version: "0.1.0" });
  symlinkSync(join(installed, "bundle/gemini.js"), join(box.bin, "gemini"));

  await box.beckon("setup", "--yes", "--no-service");
  const { stdout } = await box.beckon("doctor");
  expect(stdout).toContain(`✓ Claude Code ${to} is among the tested versions.`);
  expect(stdout).toMatch(/• Gemini CLI 0.1.0 is older than any tested version. .*\n {2}Update Gemini CLI./);
  expect(calls()).toEqual([]);
});
