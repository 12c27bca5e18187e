import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { configFileOf } from "../../../companion/setup/config-file";
import { open, propsOf, sections, show } from "../../support/raycast";
import {
  confirmAlert,
  launchCommand,
  open as openTarget,
  push as pushView,
  showToast,
} from "../../support/raycast-api";
import { BECKON, eventually, onCleanup, pretendMac, read, sandbox, write } from "../../support/sandbox";

const USERS_SETTINGS = '{\n  // Mine.\n  "theme": "dark"\n}\n';

function newMac() {
  const box = sandbox();
  pretendMac(box);
  const settings = join(box.home, ".gemini/settings.json");
  write(settings, USERS_SETTINGS);
  return { box, settings };
}

const texts = (view) => propsOf(view.root, "Form.Description").map(({ text }) => text);
const linesOf = (view, title) =>
  propsOf(view.root, "Form.Description")
    .filter((each) => each.title === title)
    .flatMap(({ text }) => text.split("\n"));
const lastToast = () => showToast.mock.calls.at(-1)[0];
const push = async (view, title) => show((await view.action(title)).target);

const showPushed = async () => show(await eventually(() => pushView.mock.lastCall[0]));

async function pushFrom(view, row, title = row) {
  await view.select(row);
  return push(view, title);
}

const expectStatus = (view, title, status) =>
  eventually(() => {
    const rows = propsOf(view.root, "List.Item").filter((row) => row.title === title);
    expect(rows.map(({ accessories }) => accessories[0].tag.value)).toEqual([status].flat());
  });

test("a new user sets up in the list, tries a wait, and gets their files back on removal", async () => {
  const { box, settings } = newMac();
  box.standIn("launchctl");
  const list = await open("show-waiting-agents", box);
  const plan = await push(list, "Set Up Beckon");
  expect(linesOf(plan, "Beckon Will")).toEqual([
    "Install Beckon in ~/.beckon",
    "Ask macOS to allow banners",
    "Start Beckon in the background",
    "Turn on the menu bar",
  ]);
  expect(propsOf(plan.root, "Form.Checkbox")).toMatchObject([
    { label: "Connect Gemini CLI by adding to ~/.gemini/settings.json", defaultValue: true },
  ]);
  expect(existsSync(box.paths.app)).toBe(false);

  await plan.submit();
  expect(lastToast()).toMatchObject({ style: "Success", title: "Beckon is set up" });
  await plan.action("Done");
  expect(linesOf(plan, "Left for You")).toEqual([
    "1. Restart any Gemini CLI session that is already running.",
    expect.stringMatching(/^2\. .*choose Always/),
    expect.stringMatching(/^3\. .*hotkey/),
  ]);
  expect(read(settings)).toContain("beckon");
  expect(readdirSync(box.home).sort()).toEqual([".beckon", ".gemini"]);
  await list.choose("Start Agent Session");
  expect(launchCommand.mock.calls.map(([{ name }]) => name)).toEqual(["agent-status", "new-agent-session"]);

  const view = await open("manage-beckon", box);
  await expectStatus(view, "Gemini CLI", "Connected");
  expect(sections(view.root, "List").filter((section) => section.length > 1)).toEqual([
    ["General", "Settings", "Beckon", "Test Wait", "Start at Login", "Terminal Command"],
    ["Agents", "Gemini CLI", "Add Config Folder"],
    ["Away from the Desk", "Add Machine", "Phone"],
    ["Uninstall", "Remove Beckon"],
  ]);
  await view.select("Gemini CLI");
  expect(view.actions().map(({ title }) => title)).toEqual([
    "Show in Finder",
    "Disconnect",
    "Add Config Folder",
    "Check Again",
  ]);
  expect(propsOf(view.root, "List.Item").find(({ title }) => title === "Gemini CLI").icon.source).toBe(
    "agent-gemini.svg",
  );
  await expectStatus(view, "Start at Login", "Off");
  expect(view.search("ntfy")).toEqual(["Phone"]);
  view.search("");
  const checks = await pushFrom(view, "Beckon", "Show Checks");
  const note = await pushFrom(checks, "No session of Gemini CLI has reported yet.", "Read in Full");
  await note.expectDetail(/reported yet.*\n\nTry a session/);
  await checks.choose("Start Agent Session");
  expect(launchCommand.mock.calls.slice(2)).toMatchObject([[{ name: "new-agent-session" }]]);
  await view.select("Test Wait");
  await Promise.all([view.choose("Start Test Wait"), box.expectRows([{ state: "waiting" }])]);
  expect(lastToast()).toMatchObject({ style: "Success", title: "The test wait has ended" });
  await box.expectRows([]);

  const removal = await pushFrom(view, "Remove Beckon", "Remove Beckon and Its Data");
  confirmAlert.mockResolvedValueOnce(false);
  await removal.submit();
  expect(read(settings)).toContain("beckon");
  await removal.submit();
  await expectStatus(view, "Set Up Beckon", "Not Set Up");
  expect(read(settings)).toBe(USERS_SETTINGS);
  expect(readdirSync(box.home)).toEqual([".gemini"]);
}, 120_000);

test("an agent that is left out of setup is not touched, is no problem, and can be connected later", async () => {
  const { box, settings } = newMac();
  const opencode = join(box.home, ".config/opencode");
  mkdirSync(opencode, { recursive: true });
  const plan = await push(await open("show-waiting-agents", box), "Set Up Beckon");
  const { id } = propsOf(plan.root, "Form.Checkbox").find(({ label }) => label.startsWith("Connect OpenCode"));
  await plan.submit({ [id]: false });
  await plan.action("Done");
  expect(linesOf(plan, "Done")).toContain("Leave out OpenCode in ~/.config/opencode");
  expect(linesOf(plan, "Left for You").join()).not.toContain("OpenCode");
  expect(read(settings)).toContain("beckon");

  await box.beckon("setup", "--yes", "--no-service");
  expect(readdirSync(opencode)).toEqual([]);
  expect((await box.beckon("doctor")).stdout).not.toContain("✗");
  const view = await open("manage-beckon", box);
  await (await pushFrom(view, "OpenCode", "Connect")).submit();
  await expectStatus(view, "OpenCode", "Connected");
}, 120_000);

test("an extra shows whether it is on, and turning it off restores the file", async () => {
  const { box } = newMac();
  const file = join(box.home, ".codex/config.toml");
  const original = 'model = "mine"\n';
  await box.beckon("connect", "codex", join(box.home, ".codex"), "--yes");
  write(file, original);
  const view = await open("manage-beckon", box);
  const extra = "Codex in tmux";
  await expectStatus(view, extra, "Off");
  await (await pushFrom(view, extra, "Enable")).submit();
  await expectStatus(view, extra, "On");
  expect(read(file)).toContain("terminal_title");
  await view.choose("Disable");
  await expectStatus(view, extra, "Off");
  expect(read(file)).toBe(original);
});

test("an extra that the user made by hand is not said to be turned off, and Codex's notify is not offered", async () => {
  const { box } = newMac();
  const file = join(box.home, ".codex/config.toml");
  const original = '[tui]\nterminal_title = ["activity", "session-id"]\n';
  write(file, original);
  await box.beckon("connect", "codex", "--yes");
  const view = await open("manage-beckon", box);
  expect(sections(view.root, "List")).toContainEqual(["Extras", "Codex in tmux"]);
  await view.select("Codex in tmux");
  await view.choose("Disable");
  expect(lastToast()).toMatchObject({ style: "Failure", title: "Beckon did not add this to ~/.codex/config.toml." });
  expect(read(file)).toBe(original);
});

test("a file that is managed elsewhere gets a snippet to copy, and counts as connected once that is in it", async () => {
  const { box, settings } = newMac();
  chmodSync(settings, 0o444);
  const plan = await pushFrom(await open("manage-beckon", box), "Gemini CLI", "Connect");
  await plan.submit();
  const { content } = await plan.action("Copy Snippet for ~/.gemini/settings.json");
  expect(lastToast()).toMatchObject({ style: "Failure", message: "Choose Copy Snippet to make the change yourself." });
  rmSync(settings);
  write(settings, content, 0o444);
  const view = await open("manage-beckon", box);
  await expectStatus(view, "Gemini CLI", "Connected");

  const link = await pushFrom(view, "Terminal Command", "Add Link");
  await link.submit();
  const line = (await link.action("Copy Snippet for Shell Profile")).content;
  expect((await box.exec("/bin/sh", ["-c", `${line}; command -v beckon`])).stdout).toBe(
    `${box.home}/.local/bin/beckon\n`,
  );
  expect([plan, link].map((form) => form.actions()[0].title)).toEqual([expect.stringMatching(/^Copy Snippet/), "Done"]);
});

test("a folder whose hooks are in place but switched off does not show as connected", async () => {
  const { box, settings } = newMac();
  write(settings, { hooksConfig: { enabled: false } });
  for (const folder of [dirname(settings), join(box.home, "work")])
    expect(await box.beckon("connect", "gemini", folder, "--yes")).toMatchObject({ code: 0 });
  await expectStatus(await open("manage-beckon", box), "Gemini CLI", ["See Problems", "Connected"]);
});

test("folders are added and disconnected, and the companion is stopped, started and put in the login", async () => {
  const { box } = newMac();
  box.standIn("launchctl", "case $1 in kickstart|bootstrap) exit 1 ;; esac");
  const folder = join(box.home, "work");
  mkdirSync(folder);
  const view = await open("manage-beckon", box);
  const form = await pushFrom(view, "Add Config Folder");
  await form.submit({ agent: "gemini", folders: [folder] });
  const plan = await showPushed();
  await plan.action("Connect");
  await plan.submit();
  await expectStatus(view, "Gemini CLI", ["Not Connected", "Connected"]);
  expect(read(join(folder, "settings.json"))).toContain("beckon");
  await (await pushFrom(view, "Gemini CLI", "Disconnect")).submit();
  await expectStatus(view, "Gemini CLI", ["Disconnected", "Connected"]);

  await view.select("Beckon");
  await view.choose("Stop Beckon");
  await expectStatus(view, "Beckon", "Not Running");
  await (await pushFrom(view, "Beckon is not running.", "Start Beckon")).submit();
  await expectStatus(view, "Beckon", "Running");

  await (await pushFrom(view, "Start at Login")).submit();
  await expectStatus(view, "Start at Login", "On");
  await (await pushFrom(view, "Start at Login", "Stop Starting at Login")).submit();
  await expectStatus(view, "Start at Login", "Off");
  await expectStatus(view, "Beckon", "Running");
}, 120_000);

test("a plan is carried out to its end when nobody reads its progress any more", async () => {
  const { box, settings } = newMac();
  const connect = { name: "connect", agent: "gemini", folder: dirname(settings) };
  const child = box.background(BECKON, ["manage"], { stdio: ["pipe", "pipe", "ignore"] });
  child.stdout.destroy();
  const steps = [{ name: "install-app" }, { name: "allow-banners" }, connect].map((action) => ({ action }));
  child.stdin.end(JSON.stringify({ ask: "apply", steps }));
  await eventually(() => expect(read(settings)).toContain("beckon"));
});

test("the settings form lists the Mac's sounds and terminals, and writes only what was changed", async () => {
  const { box } = newMac();
  for (const name of ["Gong.aiff", "notes.txt"]) write(join(box.home, "Library/Sounds", name), "");
  write(box.paths.config, { alerts: { remindSeconds: 45, graceSeconds: 4 } });
  await box.serve();
  const form = await pushFrom(await open("manage-beckon", box), "Settings", "Change Settings");
  const choices = (id) => propsOf(form.root.findByProps({ id }), "Form.Dropdown.Item").map(({ title }) => title);
  const terminals = ["Alacritty", "Ghostty", "iTerm2", "kitty", "Terminal", "WezTerm"];
  expect(choices("terminal")).toEqual(["Automatic", ...terminals, "Open Editor Window"]);
  expect(choices("sounds.waiting")).toEqual(expect.arrayContaining(["Default (Ping)", "None", "Gong"]));
  expect(choices("sounds.waiting")).not.toContain("notes");
  expect(choices("alerts.remindSeconds")).toContain("Custom (45)");

  await form.submit({ "alerts.finished": false, "sounds.waiting": "Gong", terminal: "iterm2" });
  expect(JSON.parse(read(box.paths.config))).toEqual({
    version: 1,
    alerts: { remindSeconds: 45, graceSeconds: 4, finished: false },
    sounds: { waiting: "Gong" },
    terminal: "iterm2",
  });
});

test("each choice of each setting is a value that the setting takes", async () => {
  const { box } = newMac();
  write(box.paths.config, { phone: { url: "https://ntfy.example/topic" } });
  const { stdout } = await box.exec(BECKON, ["manage"], { input: '{"ask":"settings"}' });
  const lists = stdout
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line).result)
    .filter((setting) => setting?.choices);
  expect(lists.map(({ key }) => key)).toContain("phone.delaySeconds");
  const file = configFileOf(box.paths);
  for (const { key, choices } of lists)
    for (const { value } of choices) expect(`${file.check(key, value)}`).toBe(value);
});

test("one wrong value keeps all from being saved, and the phone's secrets stay out of the settings", async () => {
  const { box } = newMac();
  write(box.paths.config, { phone: { url: "https://ntfy.example/secret", token: "tk_secret" } });
  const ask = async (request) => (await box.exec(BECKON, ["manage"], { input: JSON.stringify(request) })).stdout;
  const values = { "alerts.sound": "false", port: "80" };
  expect(await ask({ ask: "change-settings", values })).toContain("Give a port from 1024 to 65535, or 0.");
  expect(read(box.paths.config)).not.toContain("sound");
  const settings = await ask({ ask: "settings" });
  expect(settings).toContain("phone.approve");
  expect(settings).not.toContain("secret");
});

test("the settings file opens before any setting has been changed", async () => {
  const { box } = newMac();
  await box.serve();
  rmSync(box.paths.config);
  const view = await open("manage-beckon", box);
  await view.select("Settings");
  await view.choose("Open Settings File");
  expect(openTarget.mock.calls).toEqual([[box.paths.config]]);
  expect(await box.beckon("config", "get", "port")).toMatchObject({ stdout: "0\n", stderr: "" });
  expect(existsSync(box.paths.config)).toBe(true);
});

test("the phone is set up and turned off, and a machine is added only by a name that works", async () => {
  const { box } = newMac();
  const pushes = createServer((_, response) => response.end("{}"));
  await new Promise((resolve) => pushes.listen(0, "127.0.0.1", resolve));
  onCleanup(() => pushes.close());
  const server = `http://127.0.0.1:${pushes.address().port}`;
  const ssh = box.standIn("ssh", "echo 'Permission denied (publickey).' >&2; exit 255");
  await box.serve();
  // The stand-in for ssh is found only on a PATH.
  const view = await open("manage-beckon", box, { version: "2.8.2" });

  const phone = await pushFrom(view, "Phone", "Connect Phone");
  await phone.submit({ server });
  const { content: topic } = await (await showPushed()).action("Copy Topic");
  expect(read(box.paths.config)).toContain(`${server}/${topic}`);
  await view.choose("Turn Off Phone");
  expect(read(box.paths.config)).not.toContain(topic);

  const machine = await pushFrom(view, "Add Machine");
  await machine.submit({ name: "devbox true" });
  expect([lastToast().title, ssh()]).toEqual(['"devbox true" is not a name for a machine.', []]);
  await machine.submit({ name: "devbox" });
  expect(lastToast().title).toMatch(/^The login to devbox was refused/);
  await eventually(() => expect(texts(machine).at(-1)).toContain("work with no prompt, and add it again."));
  box.standIn("ssh", "exit 127");
  await machine.submit({ name: "devbox" });
  await eventually(() => expect(texts(machine).at(-1)).toMatch(/not installed on devbox\. Select the checkbox/));
  expect(existsSync(box.paths.remotes)).toBe(false);
}, 60_000);

test.each([
  ["its own while that exists", true, "own"],
  ["Raycast's once its own has gone", false, "raycast"],
])("a machine that is retried has an SSH agent: %s", async (_, exists, expected) => {
  const box = sandbox();
  const agentSocket = join(box.root, "own");
  if (exists) write(agentSocket, "");
  write(box.paths.remotes, { version: 1, remotes: [{ name: "devbox", agentSocket }] });
  const input = JSON.stringify({ ask: "apply", steps: [{ action: { name: "retry-remote", remote: "devbox" } }] });
  await box.exec(BECKON, ["manage"], { input, env: { SSH_AUTH_SOCK: join(box.root, "raycast") } });
  expect(JSON.parse(read(box.paths.remotes)).remotes).toMatchObject([{ agentSocket: join(box.root, expected) }]);
});
