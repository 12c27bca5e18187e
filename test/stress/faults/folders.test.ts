import { once } from "node:events";
import { mkdirSync } from "node:fs";
import { writeFile } from "node:fs/promises";
import { join } from "node:path";
import { describeWith } from "../../support/needs";
import { BASH, BECKON, end, eventually, onCleanup, QUIET, sandbox, write } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

/** Eight sessions, twice Node's file threads, whose HEAD is a pipe: a read waits as it does behind macOS's prompt. */
async function withSilentFolders(box = sandbox()) {
  const companion = await box.serve();
  // A companion that is killed outright would leave its readers waiting on the pipes for good.
  onCleanup(() => end(companion, "SIGTERM"));
  const heads = [];
  for (let i = 0; i < 8; i++) {
    const cwd = join(box.home, `Documents/${i}`);
    mkdirSync(join(cwd, ".git"), { recursive: true });
    heads.push(join(cwd, ".git/HEAD"));
    await box.exec("mkfifo", [heads[i]]);
    await box.agent(`silent${i}`, { cwd }).hook("SessionStart");
  }
  await eventually(async () => expect((await box.ask("status")).unreadFolders).toHaveLength(8));
  const row = async (id) => (await box.rows()).find((each) => each.id === id);
  return { box, companion, heads, row };
}

describeWith(["tmux"], "folders that do not answer", () => {
  test("keep no session from being listed, given its branch or jumped to", async () => {
    const { box, row } = await withSilentFolders();
    const server = tmuxServer(box);
    const pane = await server.pane(["new-session", "-s", "agents"]);
    await server.pane(["new-session", "-s", "work"]);
    const client = await server.attach("work");
    write(join(box.home, "shop/.git/HEAD"), "ref: refs/heads/main\n");
    await box.agent("a", { pid: pane.pid }).hook("PermissionRequest", BASH);
    await box.hook("UserPromptSubmit", { session_id: "c", cwd: join(box.home, "Documents/0") }, {}, "codex");
    await box.hook("BeforeAgent", { session_id: "g", cwd: join(box.home, "Documents/1") }, {}, "gemini");

    await eventually(async () =>
      expect(await Promise.all(["claude:a", "codex:c", "gemini:g"].map(row))).toMatchObject([
        { branch: "main" },
        {},
        {},
      ]),
    );
    expect((await box.beckon("next")).code).toBe(0);
    expect(await client.view()).toBe(`agents ${pane.id}`);
  });
});

test("doctor names such a folder, and its branch comes when it answers", async () => {
  const { box, heads, row } = await withSilentFolders();
  expect((await box.beckon("doctor")).stdout).toContain(
    "~/Documents/3 does not answer, so its sessions show no branch.",
  );
  await writeFile(heads[3], "ref: refs/heads/main\n");
  await eventually(async () => expect(await row("claude:silent3")).toMatchObject({ branch: "main" }));
});

test("the companion stops cleanly beside them, and leaves no reader behind", async () => {
  const { box, companion } = await withSilentFolders();
  companion.kill("SIGTERM");
  expect(await once(companion, "exit")).toEqual([0, null]);
  await eventually(async () => expect((await box.exec("ps", ["-Aww", "-o", "args="])).stdout).not.toContain(box.root));
});

test("nothing in such a folder is touched by the companion itself", async () => {
  const box = sandbox({ config: { ...QUIET, guard: { enabled: true } } });
  // On a dead mount any of these calls would hang for good.
  box.preload(`const fs = require("fs");
    for (const [owner, names] of [[fs, ["statSync", "existsSync", "accessSync"]], [fs.realpathSync, ["native"]], [fs.promises, ["stat", "readFile"]]])
      for (const name of names) {
        const original = owner[name];
        owner[name] = (file, ...rest) => (String(file).includes("/Documents/") ? process.exit(9) : original(file, ...rest));
      }`);
  const { companion, row } = await withSilentFolders(box);
  const cwd = join(box.home, "Documents/0");
  // No session is in the second folder, so nothing has shown it to be silent.
  const PATH = `${cwd}/bin:${box.home}/Documents/tools:${box.env.PATH}`;
  const agent = box.agent("a", { cwd, env: { PATH, TMUX: `${box.root}/none,1,0` } });
  const call = { tool_name: "Write", tool_input: { file_path: join(cwd, "src/a.ts"), content: "b" } };
  for (const event of ["Guard", "PostToolUse", "PermissionRequest"])
    await agent.hook(event, { ...call, tool_use_id: event, prompt_id: "1" });
  await box.hook("UserPromptSubmit", { session_id: "c", cwd }, {}, "codex");
  await agent.hook("PermissionRequest", { ...call, tool_input: { ...call.tool_input, content: "c" } });

  const [request] = await eventually(async () => [(await row(agent.id)).requests[0].id]);
  expect((await box.ask("getRequest", { request })).parts[1].text).toContain("folder does not respond");
  expect((await box.ask("launchOptions")).folders).toContain(cwd);
  expect((await box.ask("focus", { session: agent.id })).reached).toBe("none");
  expect(companion.exitCode).toBeNull();
});

/** Root may read anything, unless it gives up these capabilities. */
const UNPRIVILEGED =
  process.getuid() === 0 ? ["setpriv", "--inh-caps=-all", "--bounding-set=-dac_override,-dac_read_search"] : [];

test("doctor names a folder that may not be read", async () => {
  const box = sandbox();
  mkdirSync(join(box.home, "shop"), { mode: 0o100 });
  const [program, ...args] = [...UNPRIVILEGED, BECKON, "serve"];
  box.background(program, args);
  await eventually(box.snapshot);
  await box.agent("a").hook("SessionStart");
  await eventually(async () => expect((await box.beckon("doctor")).stdout).toContain("Beckon may not read ~/shop"));
  await box.exec("chmod", ["700", join(box.home, "shop")]);
});
