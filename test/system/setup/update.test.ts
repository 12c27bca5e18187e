import { createHash } from "node:crypto";
import { existsSync, mkdirSync, readdirSync, symlinkSync } from "node:fs";
import { dirname, join } from "node:path";
import { hookScript } from "../../../companion/setup/hook-script";
import { needsUpdate } from "../../../shared/installed";
import { MINIMUM_RELEASE, RELEASE } from "../../../shared/release";
import { shellCommand } from "../../../shared/text";
import { open } from "../../support/raycast";
import { released, standInsForFixtures } from "../../support/releases";
import { BASH, eventually, read, ROOT, write } from "../../support/sandbox";

const hashOf = (file) => createHash("sha256").update(file).digest("hex").slice(0, 8);

/** A home as that release's setup left it, in which one session has just begun to wait. */
async function installedBy(release, layout) {
  const { box, agents, localise } = await standInsForFixtures();
  const text = released(release, "home.json");
  const age = Date.now() - JSON.parse(JSON.parse(text).files[".beckon/state.json"]).savedAt;
  const { layouts, files, links, snapshot } = JSON.parse(
    localise(text.replace(/\b179\d{10}\b/g, (time) => Number(time) + age))
      .replace(
        `BECKON_HOME=${box.paths.home}`,
        JSON.stringify(`BECKON_HOME=${shellCommand(box.paths.home)}`).slice(1, -1),
      )
      .replace(/(?<=backups\/v1\/\w+-)<(.*?)>/g, (_, file) => hashOf(join(box.home, file))),
  );
  for (const file of layouts[layout]) write(join(box.home, file), "");
  for (const [file, content] of Object.entries(files)) write(join(box.home, file), content, 0o700);
  for (const [link, target] of Object.entries(links)) {
    mkdirSync(dirname(join(box.home, link)), { recursive: true });
    symlinkSync(target, join(box.home, link));
  }
  return { box, agents, files, snapshot, companion: await playCompanion(box, snapshot) };
}

/** Stands in for that release's companion: it holds the lock, and sends its snapshot. 0.1.0 had no `/menu-bar`. */
async function playCompanion(box, snapshot) {
  const script = `
    const [ws, socket, snapshot, status] = process.argv.slice(1);
    const server = require("http").createServer((_, response) => response.writeHead(Number(status)).end(snapshot));
    new (require(ws).Server)({ server }).on("connection", (client) => client.send(snapshot));
    server.listen(socket);`;
  const menuStatus = snapshot.release === "0.1.0" ? "404" : "200";
  const args = [join(ROOT, "node_modules/ws"), box.paths.socket, JSON.stringify(snapshot), menuStatus];
  const companion = box.background(process.execPath, ["-e", script, ...args]);
  mkdirSync(box.paths.locks);
  symlinkSync(`${companion.pid}`, join(box.paths.locks, "1"));
  await eventually(() => expect(existsSync(box.paths.socket)).toBe(true));
  return companion;
}

const UPDATERS = {
  async "`beckon setup`"(box) {
    expect(await box.beckon("setup", "--yes")).toMatchObject({ code: 0 });
  },
  async "the menu bar"(box) {
    await open("agent-status", box, { launchType: "background" });
    await eventually(() => expect(needsUpdate(box.paths)).toBe(false), 50_000);
  },
};

describe.each([
  ["0.1.0", "package"],
  ["0.2.0", "package"],
  ["0.2.0", "extension"],
])("what %s installed from its %s", (release, layout) => {
  test.each(Object.keys(UPDATERS))("is updated by %s, and loses nothing", async (updater) => {
    const { box, agents, files, snapshot, companion } = await installedBy(release, layout);
    await UPDATERS[updater](box);

    expect(companion.signalCode).toBe("SIGTERM");
    const [{ id, since, requests }] = snapshot.sessions;
    const wait = { id, state: "waiting", since, requests: [{ id: requests[0].id }] };
    expect(await box.snapshot()).toMatchObject({ release: RELEASE, sessions: [wait], problems: [] });
    await eventually(async () =>
      expect((await box.ask("status")).remotes).toMatchObject([{ name: "far", connected: true }]),
    );
    expect(read(box.paths.config)).toBe(files[".beckon/config.json"]);
    expect(read(box.paths.hook)).toBe(hookScript(read(join(ROOT, "assets/hook.sh"))));
    expect(readdirSync(box.paths.app)).toEqual(["dist", "package.json"]);
    expect(readdirSync(join(box.paths.app, "dist")).filter((name) => name.includes(".js"))).toEqual(["beckon.js"]);

    const beckon = (...args) => box.exec(join(box.home, ".local/bin/beckon"), args);
    const { findings } = JSON.parse((await beckon("doctor", "--json")).stdout);
    const said = findings.map(({ message }) => message);
    const connected = Object.values(JSON.parse(files[".beckon/install.json"]).folders).flat();
    for (const folder of connected)
      expect(said).toContainEqual(expect.stringContaining(`in ${folder.replace(box.home, "~")} are installed.`));

    // An agent that was running before the update still has the earlier release's commands.
    const { hooks } = JSON.parse(files[".claude/skills/beckon/hooks/hooks.json"]);
    const hook = { input: JSON.stringify({ session_id: "b", ...BASH }), env: { CLAUDE_PID: `${agents.b.pid}` } };
    box.bePatient();
    await box.exec("/bin/sh", ["-c", hooks.PermissionRequest[0].hooks[0].command], hook);
    await box.expectRows([wait, { id: "claude:b", state: "waiting" }]);

    expect(await beckon("uninstall", "--yes", "--purge")).toMatchObject({ code: 0 });
    const left = readdirSync(box.home, { recursive: true, withFileTypes: true }).filter((each) => !each.isDirectory());
    expect(left.map(({ name }) => name)).toEqual(["settings.json"]);
    expect(read(join(box.home, ".gemini/settings.json"))).toBe('{\n  "theme": "dark"\n}\n');
  });
});

test.each(["0.1.0", "0.2.0"])("until the update, a companion of %s is refused with the remedy", async (release) => {
  const { box } = await installedBy(release, "package");
  const refusal = `The companion is release ${release}, and this Beckon needs ${MINIMUM_RELEASE} or later.`;
  for (const command of ["list", "next", "start"]) {
    const { code, stderr } = await box.beckon(command);
    expect([code, ...stderr.trim().split("\n")]).toEqual([1, refusal, expect.stringContaining("beckon setup")]);
  }
  expect((await box.beckon("count")).stdout).toBe("?\n");
  expect((await box.beckon("doctor")).stdout).toContain(`✗ ${refusal}`);
  expect((await box.beckon("setup", "--yes", "--no-service")).stdout).toContain("Restart Beckon");
});
