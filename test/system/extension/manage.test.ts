import { chmodSync, existsSync, mkdirSync, readdirSync, rmSync } from "node:fs";
import { createServer } from "node:http";
import { dirname, join } from "node:path";
import { open, propsOf, show } from "../../support/raycast";
import { confirmAlert, launchCommand, push as pushView, showToast } from "../../support/raycast-api";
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
  expect(texts(plan)).toEqual([
    "Install Beckon in ~/.beckon",
    expect.stringContaining("~/.gemini/settings.json"),
    "Ask macOS to allow banners",
    "Start the companion in the background",
    "Turn on the menu bar",
  ]);
  expect(existsSync(box.paths.app)).toBe(false);

  await plan.submit();
  expect(lastToast()).toMatchObject({ style: "Success", title: "Beckon is set up" });
  await plan.action("Done");
  expect(propsOf(plan.root, "Form.Description").at(-1).text).toContain("choose Always");
  expect(read(settings)).toContain("beckon");
  expect(readdirSync(box.home).sort()).toEqual([".beckon", ".gemini"]);
  await list.choose("Start Agent Session");
  expect(launchCommand.mock.calls.map(([{ name }]) => name)).toEqual(["agent-status", "new-agent-session"]);

  const view = await open("manage-beckon", box);
  await expectStatus(view, "Gemini CLI", "Connected");
  expect(propsOf(view.root, "List.Item").find(({ title }) => title === "Gemini CLI").icon.source).toBe(
    "agent-gemini.svg",
  );
  await expectStatus(view, "Start at Login", "Off");
  expect(view.search("ntfy")).toEqual(["Phone"]);
  view.search("");
  const note = await pushFrom(view, "Gemini CLI has never been heard.", "Read in Full");
  await note.expectDetail(/never been heard.*\n\nStart a session/);
  await view.choose("Start Agent Session");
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
  await expectStatus(view, "Set Up Beckon", "Not Installed");
  expect(read(settings)).toBe(USERS_SETTINGS);
  expect(readdirSync(box.home)).toEqual([".gemini"]);
}, 120_000);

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

  await view.select("Companion");
  await view.choose("Stop Beckon");
  await expectStatus(view, "Companion", "Not Running");
  await (await pushFrom(view, "Beckon is not running.", "Start Beckon")).submit();
  await expectStatus(view, "Companion", "Running");

  await (await pushFrom(view, "Start at Login")).submit();
  await expectStatus(view, "Start at Login", "On");
  await (await pushFrom(view, "Start at Login", "Stop Starting at Login")).submit();
  await expectStatus(view, "Start at Login", "Off");
  await expectStatus(view, "Companion", "Running");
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

test("a wrong setting is marked at its field and changes nothing, and the token is never shown", async () => {
  const { box } = newMac();
  write(box.paths.config, { phone: { token: "tk_secret", delaySeconds: 5 } });
  const form = await pushFrom(await open("manage-beckon", box), "Settings", "Change Settings");
  await form.submit({ "alerts.sound": false, port: "80" });
  const errors = () => propsOf(form.root, "Form.TextField").flatMap(({ id, error }) => (error ? [id, error] : []));
  await eventually(() => expect(errors()).toEqual(["port", "Give a port from 1024 to 65535, or 0."]));
  expect(read(box.paths.config)).not.toContain("sound");

  // An emptied field goes back to its default.
  await form.submit({ "alerts.sound": false, "phone.delaySeconds": "" });
  expect(JSON.parse(read(box.paths.config))).toEqual({
    version: 1,
    alerts: { sound: false },
    phone: { token: "tk_secret", delaySeconds: 60 },
  });
  const { stdout } = await box.exec(BECKON, ["manage"], { input: '{"ask":"settings"}' });
  expect(stdout).toContain("phone.token");
  expect(stdout).not.toContain("tk_secret");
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
