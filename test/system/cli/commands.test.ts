import { version } from "../../../package.json";
import { crowd } from "../../support/crowd";
import { describeWith } from "../../support/needs";
import { BASH, BECKON, end, eventually, sandbox } from "../../support/sandbox";
import { terminal } from "../../support/tmux";

test("--help names every command, and --version the release", async () => {
  const box = sandbox();
  const { code, stdout } = await box.beckon("--help");
  expect(code).toBe(0);
  expect(stdout.match(/^ {2}[a-z]+/gm).map((name) => name.trim())).toEqual(
    expect.arrayContaining("setup uninstall doctor serve start stop list watch focus next explain config".split(" ")),
  );
  expect((await box.beckon("--version")).stdout).toBe(`${version}\n`);
});

test.each([
  [["lsit"], 2, "Did you mean list?"],
  [["pause", "soon"], 2, '"soon" is not a time to pause for.'],
  [["config", "set", "sounds.failed", "../x"], 2, "the name of a system sound"],
  [["config", "set", "terminal", "rm"], 2, "one of auto, editor, ghostty"],
  [["doctor", "--walkthrough"], 1, "needs a terminal"],
  [["focus"], 2, "missing required argument 'session'"],
  [["config", "get", "sound"], 2, 'There is no setting "sound".\nThe settings are alerts.waiting'],
  [["config", "set", "port", "many"], 2, '"many" is not a value for port.'],
  ...[["list"], ["watch", "--json"], ["next"], ["explain", "a"]].map((args) => [args, 3, "Beckon is not running."]),
])("%j exits %i", async (args, code, words) => {
  expect(await sandbox().beckon(...args)).toMatchObject({ code, stdout: "", stderr: expect.stringContaining(words) });
});

test("list draws a plain table in a pipe, and --json is the snapshot", async () => {
  const box = sandbox();
  await crowd(box);
  const { stdout } = await box.beckon("list");
  expect(stdout.replace(/\d+s +/g, "0s   ")).toBe(`2 waiting, 1 unseen
STATE    FOR  SESSION  WHERE  WHAT                                    ID
Waiting  0s   older    shop   Needs permission: Bash: npm test        older
Waiting  0s   newer    shop   Needs permission: Write: /srv/notes.md  newer
Idle •   0s   done     shop   Finished: All tests pass.               done
Running  0s   busy     shop   Working                                 busy
`);
  expect(JSON.parse((await box.beckon("list", "--json")).stdout)).toEqual(await box.snapshot());
});

test("explain takes the start of an id, and gives the evidence", async () => {
  const box = sandbox();
  const { older } = await crowd(box);
  const { stdout } = await box.beckon("explain", "ol");
  expect(stdout).toContain(`older (claude:older, pid ${older.pid})`);
  expect(stdout).toContain(
    "A request is open, and nothing has closed it.\nOpen permission: Bash: npm test\n  Command:\n    npm test",
  );
  expect(stdout).toMatch(/UserPromptSubmit hook: turn started\n[^]*PermissionRequest hook: permission requested/);
  expect(await box.beckon("explain", "c")).toMatchObject({ code: 1, stderr: expect.stringContaining("no session") });
  expect(await box.beckon("focus", "claude:")).toMatchObject({ code: 1, stderr: expect.stringContaining("fits 4") });
});

test("watch --json prints a line at once and one for each change, and exits 3 when the companion goes", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const watcher = box.background(BECKON, ["watch", "--json"], { stdio: "pipe" });
  let output = "";
  watcher.stdout.on("data", (chunk) => (output += chunk));
  const counts = () => (output.match(/.*\n/g) ?? []).map((line) => JSON.parse(line).sessions.length);
  await eventually(() => expect(counts()).toEqual([0]));
  await box.hook("PermissionRequest", { session_id: "a", ...BASH });
  await eventually(() => expect(counts()).toEqual([0, 1]));
  await end(companion);
  await eventually(() => expect(watcher.exitCode).toBe(3));
});

describeWith(["tmux"], "on a terminal", () => {
  test.each([
    [[], true],
    [["NO_COLOR=1"], false],
  ])("list with %j has colour: %s", async (env, coloured) => {
    const box = sandbox();
    await crowd(box);
    const screen = await terminal(box, ["env", ...env, BECKON, "list"]);
    await screen.shows("exit 0");
    expect((await screen.text("-e")).includes("\x1b[")).toBe(coloured);
  });

  test("watch fits the width, lets no escape through, outlasts the companion and ends on Ctrl-C", async () => {
    const box = sandbox();
    const companion = await box.serve();
    const screen = await terminal(box, [BECKON, "watch"], { columns: 70 });
    await screen.shows("No sessions.");
    const agent = box.agent("a");
    await agent.hook("UserPromptSubmit", { prompt: "界".repeat(60) });
    await agent.hook("PermissionRequest", { ...BASH, tool_input: { command: `\x1b[2J${"x".repeat(200)}` } });
    await screen.shows(/^Waiting +\d+s +界+… +shop +Needs permission.*… +a$/m);
    const row = (await screen.text()).split("\n")[2];
    expect(row.replaceAll("界", "..").length).toBeLessThanOrEqual(70);

    await end(companion);
    await screen.shows(/^Beckon is not running/);
    await box.serve();
    await screen.shows(/^1 waiting/);
    await screen.press("C-c");
    await screen.shows("exit 0");
  });
});
