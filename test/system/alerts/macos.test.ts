import { cpSync, existsSync, rmSync } from "node:fs";
import { join } from "node:path";
import { DISPLAY_SCRIPT } from "../../../companion/alerts/desktop/macos";
import { shellCommand } from "../../../shared/text";
import { standInWithInput } from "../../support/banners";
import { BASH, end, eventually, pretendMac, ROOT, sandbox } from "../../support/sandbox";

/** The installed app, with scripts in place of the two macOS programs. */
async function mac(notifierScript = "") {
  const box = sandbox({ config: {} });
  pretendMac(box);
  await box.beckon("setup", "--yes", "--no-service");
  const notifier = standInWithInput(box, "terminal-notifier", notifierScript);
  return {
    box,
    notifier,
    osascript: standInWithInput(box, "osascript"),
    companion: await box.serve(box.paths.launcher),
  };
}

/** terminal-notifier reads each value as a quoted property-list string. */
const options = (args) =>
  Object.fromEntries(
    args.flatMap((arg, i) => (i % 2 ? [] : [[arg, args[i + 1].slice(1, -1).replace(/\\(.)/g, "$1")]])),
  );

test("a banner is sent in its session's group, jumps on a click, and is withdrawn even after a crash", async () => {
  const { box, notifier, companion } = await mac('[ "$1" != -remove ] || cat');
  const agent = box.agent("a");
  await agent.hook("UserPromptSubmit", { prompt: "\\Fix it" });
  await agent.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: 'echo "$HOME" `id` \\' } });
  await eventually(() => expect(notifier()).toHaveLength(1));
  const { "-execute": onClick, ...sent } = options(notifier()[0].args);
  expect(notifier()[0].input).toBe('\\Fix it\nBash: echo "$HOME" `id` \\');
  expect(sent).toEqual({
    "-title": "Needs permission: shop",
    "-subtitle": "Claude Code",
    "-sound": "Ping",
    "-group": agent.id,
  });
  const clicked = await box.exec("/bin/sh", ["-c", onClick], { env: { PATH: "" } });
  expect(clicked.stdout).toContain("Could not reach \\Fix it");

  await end(companion);
  agent.status("busy");
  await box.serve(box.paths.launcher);
  await eventually(() => expect(notifier().at(-1).args).toEqual(["-remove", agent.id]));
});

test("a notifier that fails falls back to osascript and a sound, is reported, and is forgiven once it works", async () => {
  const { box, osascript } = await mac("echo Not allowed >&2; exit 3");
  const afplay = box.standIn("afplay");
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", { ...BASH, tool_input: { command: '" & (do shell script "id") & "' } });
  await eventually(() => expect(osascript()).toHaveLength(1));
  expect(osascript()[0]).toEqual({
    args: ["-l", "JavaScript", "-e", DISPLAY_SCRIPT, "--", "Needs permission: shop", "Claude Code"],
    input: 'Bash: " & (do shell script "id") & "',
  });
  await eventually(() => expect(afplay()).toEqual([["/System/Library/Sounds/Ping.aiff"]]));
  expect((await box.snapshot()).problems).toMatchObject([
    { message: "Notifications are failing: terminal-notifier failed (Not allowed)." },
  ]);

  box.standIn("terminal-notifier", "");
  await agent.hook("Stop");
  await eventually(async () => expect((await box.snapshot()).problems).toEqual([]));
});

/** In the form in which terminal-notifier 3.0.0 prints it. */
function diagnosis(authorization, ...faults) {
  const found = faults.length
    ? `Problems found:\n${faults.map((fault) => `  - ${fault}\n`).join("")}`
    : "No problems found.";
  const report = `terminal-notifier 3.0.0\n  NotificationCenter  running\n\n  authorization       ${authorization}\n\n${found}`;
  return `echo ${shellCommand(report)}; exit ${authorization === "authorized" ? 0 : 3}`;
}

test.each([
  ["not requested yet", true, "If macOS asks about terminal-notifier, choose Allow."],
  ["denied", false, "macOS does not allow banners. Allow terminal-notifier in System Settings"],
  ["authorized", false, "✓ Ask macOS to allow banners\n\n"],
])("with the permission %s, setup opens the installed notifier: %s", async (authorization, isOpened, said) => {
  const box = sandbox();
  pretendMac(box);
  box.standIn("terminal-notifier", diagnosis(authorization));
  const opened = box.standIn("open");
  const { code, stdout } = await box.beckon("setup", "--yes");
  expect([code, stdout]).toEqual([0, expect.stringContaining(said)]);
  expect(stdout).toContain("macOS may ask for access to a folder such as Documents");
  const bundle = join(box.paths.app, "dist/assets/terminal-notifier.app");
  expect(existsSync(bundle)).toBe(true);
  expect(opened()).toEqual(
    isOpened ? [["-n", bundle, "--args", "-title", "Beckon", "-message", expect.any(String)]] : [],
  );
});

test.each([
  [diagnosis("authorized"), "ok", "macOS allows Beckon's banners."],
  [
    diagnosis("not requested yet", "Alert style is None."),
    "problem",
    "macOS has not been asked to allow Beckon's banners.",
  ],
  [diagnosis("denied", "Notifications are turned off."), "problem", "macOS does not allow Beckon's banners."],
  [
    diagnosis("authorized", "Alerts are disabled,\n    so none shows."),
    "problem",
    "terminal-notifier says: Alerts are disabled, so none shows.",
  ],
  [diagnosis("authorized", "Sounds are disabled."), "note", "terminal-notifier says: Sounds are disabled."],
  [
    "echo Timed out >&2; exit 4",
    "problem",
    "terminal-notifier cannot say whether banners work: it failed (Timed out).",
  ],
])("doctor reads the notifier's own diagnosis (%#)", async (script, level, message) => {
  const box = sandbox();
  pretendMac(box);
  box.standIn("terminal-notifier", script);
  await box.beckon("setup", "--yes", "--no-service");
  const { findings } = JSON.parse((await box.beckon("doctor", "--json")).stdout);
  expect(findings.filter(({ topic }) => topic === "notifications")).toMatchObject([{ level, message }]);
});

test("an extension that comes without terminal-notifier falls back to osascript", async () => {
  const box = sandbox({ config: { alerts: { graceSeconds: 0 } } });
  pretendMac(box);
  const extension = join(box.root, "extension");
  cpSync(join(ROOT, "dist/extension"), extension, { recursive: true, filter: (file) => !/\.(app|map)$/.test(file) });
  expect(
    (await box.exec(process.execPath, [join(extension, "manage-beckon.js"), "setup", "--yes", "--no-service"])).code,
  ).toBe(0);
  rmSync(join(box.bin, "terminal-notifier"));
  const osascript = standInWithInput(box, "osascript");
  await box.serve(box.paths.launcher);
  await box.agent("a").hook("PermissionRequest", BASH);
  await eventually(() => expect(osascript()[0].input).toBe("Bash: npm test"));
});
