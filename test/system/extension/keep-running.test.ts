import { existsSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { needsUpdate } from "../../../shared/installed";
import { RELEASE } from "../../../shared/release";
import { shellCommand } from "../../../shared/text";
import { BUILT, open } from "../../support/raycast";
import { cached } from "../../support/raycast-api";
import { eventually, pretendMac, read, sandbox, write, writeProfile } from "../../support/sandbox";

const SETUP = ["setup", "--yes", "--no-service"];
const refresh = (box) => open("agent-status", box, { launchType: "background" });
const attempts = () => parseInt(cached.get("keep-running/attempts") ?? "0");
const carried = (box, ...args) => box.exec(process.execPath, [join(BUILT, "manage-beckon.js"), ...args]);
const claimRelease = (box, version) => write(join(box.paths.app, "package.json"), { version });

test("the menu starts a missing companion, backs off, and leaves one that was stopped or removed", async () => {
  const box = sandbox();
  await refresh(box);
  expect(attempts()).toBe(0);
  await carried(box, ...SETUP);
  await refresh(box);
  const { pid } = await eventually(() => box.ask("status"));

  process.kill(pid, "SIGKILL");
  await eventually(() => expect(box.snapshot()).rejects.toThrow("not running"));
  await refresh(box);
  expect(attempts()).toBe(1);
  cached.set("keep-running/attempts", `1 ${Date.now() - 20_000}`);
  await refresh(box);
  expect(attempts()).toBe(2);
  await eventually(() => box.ask("status"));

  for (const command of [["stop"], ["uninstall", "--yes"]]) {
    cached.clear();
    await box.exec(box.paths.launcher, command);
    await refresh(box);
    expect(attempts()).toBe(0);
  }
});

test("a newer extension updates an install from npm, and keeps its Node, its link and its stop", async () => {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  await box.beckon(...SETUP);
  await box.beckon("stop");
  const mod = join(box.home, ".claude/skills/beckon-reply/hooks/mod.js");
  const node = join(box.home, "node");
  symlinkSync(process.execPath, node);
  claimRelease(box, "0.1.0");
  write(mod, "// An older mod");
  write(box.paths.launcher, read(box.paths.launcher).replace(/^node=.*/m, `node=${shellCommand(node)}`), 0o700);
  mkdirSync(join(box.home, ".codex"));

  await refresh(box);
  await eventually(() => expect(read(mod)).not.toContain("An older mod"));
  expect(read(box.paths.launcher)).toContain(`node=${shellCommand(node)}`);
  expect((await box.exec(join(box.home, ".local/bin/beckon"), ["doctor"])).stdout).toMatch(
    new RegExp(`^✓ Beckon ${RELEASE} is installed.*\\n✗ Beckon is not running`),
  );
  expect(existsSync(join(box.home, ".codex/hooks.json"))).toBe(false);
});

test("an update that was killed after the app was swapped is finished by the next", async () => {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  await carried(box, ...SETUP);
  await carried(box, "stop");
  const mod = join(box.home, ".claude/skills/beckon-reply/hooks/mod.js");
  claimRelease(box, "0.1.0");
  write(mod, "// An older mod");
  const dying = join(box.root, "dying.cjs");
  write(
    dying,
    `const fs = require("fs"), { renameSync } = fs;
     fs.renameSync = (from, to) => (renameSync(from, to), to.endsWith("/app") && process.kill(process.pid, "SIGKILL"));`,
  );
  await box.exec(process.execPath, ["--require", dying, join(BUILT, "manage-beckon.js"), "update"]);
  expect(read(join(box.paths.app, "package.json"))).toContain(RELEASE);
  expect(read(mod)).toContain("An older mod");

  await refresh(box);
  await eventually(() => expect([read(mod).includes("older mod"), needsUpdate(box.paths)]).toEqual([false, false]));
});

test("a repair replaces a recorded Node that has gone", async () => {
  const box = sandbox();
  await carried(box, ...SETUP);
  write(box.paths.launcher, read(box.paths.launcher).replace(/^node=.*/m, "node=/an/old/node"), 0o700);
  await carried(box, ...SETUP);
  expect(read(box.paths.launcher)).toContain(`node=${shellCommand(process.execPath)}\n`);
});

test("the menu restarts a companion that an older Raycast started, and passes on none of Raycast's variables", async () => {
  const box = sandbox();
  pretendMac(box);
  const variables = join(box.root, "variables");
  box.standIn("osascript", `env > ${variables}`);
  box.standIn("claude");
  writeProfile(box);
  await carried(box, ...SETUP);
  await refresh(box);
  const first = await eventually(() => box.ask("status"));
  await box.ask("new", { agent: "claude", folder: box.home, where: "terminal" });
  expect(read(variables)).toMatch(/^HOME=/m);
  expect(read(variables)).not.toMatch(/^(LC_ALL|TZ|NODE_|EXTENSION_|RAYCAST_|BECKON_STARTED)/m);

  cached.clear();
  await refresh(box);
  expect(attempts()).toBe(0);
  await open("agent-status", box, { launchType: "background", version: "1.105.0" });
  await eventually(async () => expect((await box.ask("status")).pid).not.toBe(first.pid));
  cached.clear();
  await refresh(box);
  expect(attempts()).toBe(0);
});

test("the list updates an older install too, for a user who has turned the menu bar off", async () => {
  const box = sandbox();
  await carried(box, ...SETUP);
  await carried(box, "stop");
  claimRelease(box, "0.1.0");
  await open("show-waiting-agents", box);
  await eventually(() => expect(read(join(box.paths.app, "package.json"))).toContain(RELEASE));
});

test("neither kind of Beckon undoes a newer install", async () => {
  const box = sandbox();
  mkdirSync(join(box.home, ".claude"));
  await carried(box, ...SETUP);
  claimRelease(box, "0.10.0");
  write(box.paths.hook, "# A newer script");
  const outcomes = [await box.beckon(...SETUP), await carried(box, "connect", "claude", "--yes")];
  for (const { code, stdout, stderr } of outcomes) {
    expect(code).toBe(1);
    expect(stdout + stderr).toContain(`Beckon 0.10.0 is installed, and this is ${RELEASE}.`);
  }
  await carried(box, "update");
  expect(read(box.paths.hook)).toBe("# A newer script");
});
