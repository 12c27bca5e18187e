import { join } from "node:path";
import { BASH, end, eventually, pretendMac, sandbox } from "../support/sandbox";

const VENDORED = "node_modules/node-notifier/vendor/mac.noindex/terminal-notifier.app/Contents/MacOS/terminal-notifier";

/** The installed app and the real node-notifier, with scripts in place of the two macOS programs. */
async function mac(notifierScript = "") {
  const box = sandbox({ config: {} });
  pretendMac(box);
  await box.beckon("setup", "--yes", "--no-service");
  const notifier = box.standIn("terminal-notifier", notifierScript, join(box.paths.app, VENDORED));
  return { box, notifier, osascript: box.standIn("osascript"), companion: await box.serve(box.paths.launcher) };
}

/** terminal-notifier reads each value as a quoted property-list string. */
const options = (args) =>
  Object.fromEntries(
    args.flatMap((arg, i) => (i % 2 ? [] : [[arg, args[i + 1].slice(1, -1).replace(/\\(.)/g, "$1")]])),
  );

test("a banner is sent in its session's group, jumps on a click, and is withdrawn even after a crash", async () => {
  const { box, notifier, companion } = await mac('[ "$1" != -remove ] || cat');
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: 'echo "$HOME" `id` \\' } });
  await eventually(() => expect(notifier()).toHaveLength(1));
  const { "-execute": onClick, ...sent } = options(notifier()[0]);
  expect(sent).toEqual({
    "-title": "Needs permission: shop",
    "-subtitle": "shop",
    "-message": 'Bash: echo "$HOME" `id` \\',
    "-sound": "Ping",
    "-group": agent.id,
  });
  const clicked = await box.exec("/bin/sh", ["-c", onClick], { env: { PATH: "" } });
  expect(clicked.stdout).toContain("Could not reach shop");

  await end(companion);
  agent.status("busy");
  await box.serve(box.paths.launcher);
  await eventually(() => expect(notifier().at(-1)).toEqual(["-remove", agent.id]));
});

test("a notifier that fails falls back to osascript, is reported, and is forgiven once it works", async () => {
  const { box, osascript } = await mac("echo Not allowed >&2; exit 3");
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", { ...BASH, tool_input: { command: '" & (do shell script "id") & "' } });
  await eventually(() => expect(osascript()).toHaveLength(1));
  const [, script, ...text] = osascript()[0];
  expect(script).toBe(`on run argv
display notification (item 3 of argv) with title (item 1 of argv) subtitle (item 2 of argv) sound name (item 4 of argv)
end run`);
  expect(text).toEqual(["--", "Needs permission: shop", "shop", 'Bash: " & (do shell script "id") & "', "Ping"]);
  expect((await box.snapshot()).problems).toMatchObject([{ message: "Notifications are failing: Not allowed." }]);

  box.standIn("terminal-notifier", "", join(box.paths.app, VENDORED));
  await agent.hook("Stop");
  await eventually(async () => expect((await box.snapshot()).problems).toEqual([]));
});
