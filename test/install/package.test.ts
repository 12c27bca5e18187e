import { mkdirSync, readdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { installRaycast } from "../support/raycast-app";
import { BASH, end, read, sandbox, write } from "../support/sandbox";
import { checkout, listing, NPM, succeeds } from "./checkout";

jest.setTimeout(600_000);

const globally = (box, ...args) =>
  succeeds(box, "npm", ["install", "--global", "--prefix", join(box.root, "global"), ...args]).then(() =>
    join(box.root, "global/bin/beckon"),
  );

const WAYS = {
  "the tarball, globally": async (box, folder) =>
    globally(box, join(folder, await succeeds(box, "npm", ["pack", "--silent"], folder))),
  "git, globally": (box, folder) => globally(box, "--install-links", `git+file://${folder}`),
  async "git, as a dependency"(box, folder) {
    write(join(box.root, "project/package.json"), "{}");
    await succeeds(box, "npm", ["install", `git+file://${folder}`], join(box.root, "project"));
    return join(box.root, "project/node_modules/.bin/beckon");
  },
};

describeWith(["git"], "installed with the checkout gone", () => {
  async function install(way) {
    const box = sandbox({ config: null, env: NPM });
    const folder = await checkout(box);
    const beckon = await WAYS[way](box, folder);
    rmSync(folder, { recursive: true });
    return { box, beckon };
  }

  async function expectToWork({ box, beckon }) {
    for (const agent of [".claude", ".codex", ".gemini", ".config/opencode", ".copilot", ".qwen", ".pi/agent"])
      mkdirSync(join(box.home, agent), { recursive: true });
    // A service manager that is there, so that its file is written too.
    box.standIn("systemctl", '[ "$2" != start ]');
    const before = listing(box.home);
    await succeeds(box, beckon, ["setup", "--yes"]);

    const { hooks } = JSON.parse(read(join(box.home, ".claude/skills/beckon/hooks/hooks.json")));
    const { child, pid } = box.agent("a");
    const options = { input: JSON.stringify({ session_id: "a", ...BASH }), env: { CLAUDE_PID: `${pid}` } };
    box.bePatient();
    await box.exec("/bin/sh", ["-c", hooks.PermissionRequest[0].hooks[0].command], options);
    await box.expectRows([{ state: "waiting" }]);
    expect(await succeeds(box, beckon, ["list"])).toMatch(/^1 waiting.*Bash: npm test/s);
    expect((await box.exec(beckon, ["doctor"])).stdout).toMatch(/^✓ Beckon \S+ is installed/);

    const { pid: companion } = await box.ask("status");
    await end(child);
    await succeeds(box, beckon, ["uninstall", "--yes", "--purge"]);
    expect(listing(box.home)).toEqual(before);
    expect((await box.exec("ps", ["-o", "stat=", "-p", `${companion}`])).stdout).toMatch(/^Z|^$/);
  }

  test.each(Object.keys(WAYS))("from %s, it sets up, lists a wait, and leaves nothing behind", async (way) => {
    await expectToWork(await install(way));
  });

  test("it hands the extension to Raycast, even with the package gone", async () => {
    const { box, beckon } = await install("the tarball, globally");
    await succeeds(box, beckon, ["setup", "--yes"]);
    await succeeds(box, beckon, ["stop"]);
    rmSync(join(box.root, "global"), { recursive: true });
    installRaycast(box);
    expect(await succeeds(box, box.paths.launcher, ["setup", "--yes"])).toContain(
      "Fetch Raycast's build tool with npm",
    );
    expect(listing(join(box.home, ".config/raycast/extensions/beckon"))).toEqual(
      expect.arrayContaining(["agent-status.js", "show-waiting-agents.js", "assets/icon.png"]),
    );
    expect(readdirSync(box.paths.extensionSource)).not.toContain("node_modules");
  });
});
