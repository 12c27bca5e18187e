import { existsSync, mkdirSync, readdirSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../../shared/connection";
import { shellCommand } from "../../../shared/text";
import { BANNERS, hearBanners } from "../../support/banners";
import { filesHolding } from "../../support/files";
import { describeWith, testWith } from "../../support/needs";
import { BECKON, end, eventually, onCleanup, read, sandbox, write, writeProfile } from "../../support/sandbox";
import { terminal, tmuxServer } from "../../support/tmux";

test("run starts the companion, passes on arguments and status, and adds no hooks to an installed plugin's", async () => {
  const box = sandbox();
  const calls = box.standIn("claude", "exit 7");
  expect((await box.beckon("run", "claude", "--help", "-p", "x")).code).toBe(7);
  expect(await box.rows()).toEqual([]);
  await box.beckon("setup", "--yes", "--no-service");
  await box.beckon("run", "claude", "--help");
  expect(calls()).toEqual([["--settings", expect.stringContaining(box.paths.runs), "--help", "-p", "x"], ["--help"]]);
});

test("new refuses a folder that does not exist, and tmux where there is none", async () => {
  const box = sandbox();
  box.standIn("claude");
  await box.serve();
  expect(await box.beckon("new", "claude", "nowhere")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("There is no folder"),
  });
  expect(await box.beckon("new", "claude", "--in", "tmux")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("No tmux session"),
  });
  await expect(box.ask("new", { agent: "rm", folder: "/" })).rejects.toThrow('Beckon knows no agent "rm"');
});

test("new learns the pid of an agent in a terminal from its ticket", async () => {
  const box = sandbox();
  box.standIn("claude", "exec sleep 600");
  writeProfile(box);
  const openers = ["osascript", "x-terminal-emulator"].map((name) => box.standIn(name));
  await box.serve();
  await box.ask("new", { agent: "claude", folder: box.home, where: "terminal" });
  const typed = await eventually(() => openers.flatMap((calls) => calls())[0].at(-1));
  const { pid } = box.background("/bin/sh", ["-c", `exec ${typed}`]);
  const [{ id }] = await box.expectRows([{ reason: "unreported" }]);
  expect(await box.ask("explain", { session: id })).toMatchObject({ pid, because: expect.stringContaining("started") });
});

test("new starts in Plan mode and with a model, or says why it cannot", async () => {
  const box = sandbox();
  const calls = box.standIn("claude");
  box.standIn("codex");
  box.standIn("opencode", "echo '--prompt string  Prompt to use'");
  writeProfile(box);
  const openers = ["osascript", "x-terminal-emulator"].map((name) => box.standIn(name));
  await box.serve();
  const start = (...args) => box.beckon("new", ...args, "--in", "terminal");
  expect((await start("claude", "--model=--yolo")).stderr).toContain('"--yolo" cannot be the name of a model.');
  expect((await start("codex", "--plan")).stderr).toContain("Codex has no option that starts it in Plan mode.");
  expect((await start("opencode", "--model=a/b")).stderr).toContain("it has no --model.");

  await start("claude", "--plan", "--model", "opus[1m] $(id)", "--prompt", "Plan it");
  const typed = await eventually(() => openers.flatMap((each) => each())[0].at(-1));
  await box.exec("/bin/sh", ["-c", typed]);
  expect(calls()).toEqual([["--permission-mode", "plan", "--model", "opus[1m] $(id)", "--", "Plan it"]]);
  const { agents } = await box.ask("launchOptions");
  expect(Object.fromEntries(agents.map(({ name, plans }) => [name, plans]))).toMatchObject({
    claude: true,
    codex: false,
  });
});

testWith(BANNERS, "a start that is held before its hooks counts and alerts, if its agent owes a report", async () => {
  const box = sandbox({ config: { alerts: { sound: false } } });
  const banners = await hearBanners(box);
  writeProfile(box);
  const openers = ["osascript", "x-terminal-emulator"].map((name) => box.standIn(name));
  await box.serve();
  for (const [index, agent] of ["codex", "claude"].entries()) {
    box.standIn(agent, "exec sleep 600");
    await box.ask("new", { agent, folder: box.home, where: "terminal" });
    const typed = await eventually(() => openers.flatMap((calls) => calls())[index].at(-1));
    box.background("/bin/sh", ["-c", `exec ${typed}`]);
  }
  await eventually(
    () => expect(banners()).toEqual([expect.stringMatching(/^"?Needs you, unconf.*trust the folder/s)]),
    30_000,
  );
  const [{ id }] = await box.expectRows([
    { agent: "claude", state: "waiting", unconfirmed: true },
    { agent: "codex", state: "stale" },
  ]);
  expect((await box.beckon("dismiss", id)).stdout).toContain("is not waiting any more");
  expect((await box.beckon("count")).stdout).toBe("0\n");
});

describeWith(["tmux"], "new, inside tmux", () => {
  test.each([
    ["codex", ["--", "-it's $(id);"]],
    ["gemini", ["--prompt-interactive=-it's $(id);"]],
    ["opencode", ["--prompt=-it's $(id);"]],
    ["copilot", ["--interactive=-it's $(id);"]],
    ["qwen", ["--prompt-interactive=-it's $(id);"]],
  ])("offers a recent folder, and gives %s its prompt as one argument", async (agent, args) => {
    const box = sandbox();
    const calls = box.standIn(agent, `pwd > ${box.root}/pwd; exec sleep 600`);
    await box.serve();
    mkdirSync(join(box.home, "shop"));
    await box.agent("a").hook("SessionStart");
    const screen = await terminal(box, [BECKON, "new", agent, "--prompt=-it's $(id);"]);
    await screen.server.attach("main");
    await screen.shows("2. ~/shop");
    await screen.press("2", "Enter");
    await screen.shows("Started in a new tmux window.");
    await eventually(async () =>
      expect([calls(), (await box.exec("cat", ["pwd"])).stdout]).toEqual([[args], `${box.home}/shop\n`]),
    );
  });
});

/** A running companion, a repository with one commit, and a default tmux server of the sandbox's own with no client. */
async function project(agent = "claude", script = "exec sleep 600", name = "shop") {
  const box = sandbox();
  box.env.TMUX_TMPDIR = box.root;
  box.standIn(agent, `echo $$ > ${box.root}/pid; ${script}`);
  const shop = join(box.home, name);
  writeProfile(box);
  write(join(shop, "api/index.js"), "");
  const git = async (...args) =>
    (await box.exec("git", ["-c", "user.name=a", "-c", "user.email=a@b", "-C", shop, ...args])).stdout;
  const commit = async () => (await git("add", "."), git("commit", "-m", "First"));
  mkdirSync(join(box.root, `tmux-${process.getuid()}`), { mode: 0o700 });
  const server = tmuxServer(box, `tmux-${process.getuid()}/default`);
  const pid = () => eventually(() => Number(read(join(box.root, "pid")).match(/\d+/)[0]));
  return { box, shop, git, commit, server, pid, companion: await box.serve() };
}

describeWith(["tmux", "git"], "new, in a worktree and in the background", () => {
  test("says why it cannot start, and leaves no worktree behind", async () => {
    const { box, shop, git, commit } = await project();
    const start = (params) => box.ask("new", { agent: "claude", folder: shop, background: true, ...params });
    await expect(start({ worktree: true })).rejects.toThrow("shop is not in a git repository.");
    await git("init", "-b", "main");
    await expect(start({ worktree: true })).rejects.toThrow("That branch has no commit");
    await commit();
    await expect(start({ worktree: "Main" })).rejects.toThrow("already a branch or a worktree named Main.");
    await expect(start({ worktree: "-f" })).rejects.toThrow('"-f" cannot be the name of a branch.');
    await expect(start({ where: "terminal" })).rejects.toThrow("cannot open in the background");
    await expect(start({ worktree: "fix/login" })).rejects.toThrow("no running tmux was found");
    expect([await git("branch"), existsSync(`${shop}.worktrees`)]).toEqual(["* main\n", false]);
  });

  async function withHook(postCheckout, name = "shop") {
    const made = await project("claude", "exec sleep 600", name);
    await made.git("init", "-b", "main");
    await made.commit();
    await made.server.pane(["new-session"]);
    write(join(made.shop, ".git/hooks/post-checkout"), `#!/bin/sh\n${postCheckout}`, 0o755);
    return { ...made, start: () => made.box.beckon("new", "claude", made.shop, "--background", "--worktree", "fix") };
  }

  test("a checkout that fails says why, and leaves no branch, folder or worktree", async () => {
    const { shop, git, start } = await withHook("touch made-by-the-hook; echo 'No packages.' >&2; exit 1");
    expect(await start()).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("could not be made: No packages."),
    });
    expect([await git("branch"), existsSync(`${shop}.worktrees`)]).toEqual(["* main\n", false]);
    expect((await git("worktree", "list")).trim().split("\n")).toHaveLength(1);
  });

  test("a checkout that outlasts any other request shows progress, and ends in a start", async () => {
    const { start, pid } = await withHook("sleep 21; sleep 20 &");
    expect(await start()).toMatchObject({
      code: 0,
      stdout: expect.stringContaining("on the new branch fix"),
      stderr: expect.stringMatching(/^Checking out the worktree, \d+s so far…\n/),
    });
    await pid();
  });

  test("after Ctrl-C during a checkout, the session still starts in the caller's tmux", async () => {
    const { box, shop, server, pid } = await withHook('touch "$HOME/checking-out"; sleep 2');
    const command = shellCommand(BECKON, "new", "claude", shop, "--worktree", "fix");
    const pane = await server.pane(["new-session", "-s", "caller"], `trap : INT; ${command}; sleep 600`);
    await server.attach("caller");
    await eventually(() => read(join(box.home, "checking-out")));
    await server.tmux("send-keys", "-t", pane.id, "C-c");
    await pid();
    expect(await server.tmux("list-windows", "-t", "caller", "-F", "#W")).toContain("fix");
  });

  test("of two starts with one name, the one that is refused leaves the other's worktree alone", async () => {
    const { shop, start } = await withHook("sleep 1");
    const codes = (await Promise.all([start(), start()])).map(({ code }) => code);
    expect([codes.sort(), readdirSync(`${shop}.worktrees/fix`)]).toEqual([
      [0, 1],
      [".git", "api"],
    ]);
  });

  test("a repository whose name holds a line break has its worktree beside it", async () => {
    const { shop, start, pid } = await withHook("", "sh\nop");
    expect(await start()).toMatchObject({ code: 0 });
    expect(readdirSync(`${shop}.worktrees`)).toEqual(["fix"]);
    await pid();
  });

  test("a first prompt at the limit arrives whole, and a larger one is refused before a worktree is made", async () => {
    const { box, shop, git } = await withHook("");
    const calls = box.standIn("claude", "exec sleep 600");
    const start = (prompt) =>
      box.ask("new", { agent: "claude", folder: shop, background: true, worktree: true, prompt });
    await expect(start("語".repeat(50_000))).rejects.toThrow("at most 100000 bytes, and this one has 150000");
    await expect(start("語".repeat(500_000))).rejects.toMatchObject({ code: "too-large" });
    expect(await git("branch")).toBe("* main\n");
    const prompt = ` ${"語".repeat(33_333)}`;
    await start(prompt);
    await eventually(() => expect(calls()).toEqual([["--", prompt]]));
  });

  test("with no caller, it starts the copy that the user's shell would, and refuses a mere alias", async () => {
    const { box, shop, server } = await project();
    await server.pane(["new-session"]);
    const calls = box.standIn("own", "exec sleep 600", join(box.root, "own/claude"));
    writeProfile(box, `PATH=${box.root}/own:/usr/bin:/bin; alias qwen=true`);
    await box.ask("new", { agent: "claude", folder: shop, background: true });
    await eventually(() => expect(calls()).toEqual([[]]));
    await expect(box.ask("new", { agent: "qwen", folder: shop, background: true })).rejects.toThrow(
      "not on your shell's PATH",
    );
  });

  test("names the branch and the window without the prompt, and lists a silent agent until it ends", async () => {
    const { box, shop, git, commit, server, pid, companion } = await project();
    await git("init", "-b", "main");
    await commit();
    const first = await server.pane(["new-session", "-s", "work"]);
    const client = await server.attach("work");
    const prompt = "--prompt=-Fix #(touch x) #{pid} secret;";
    const { stdout } = await box.beckon("new", "claude", join(shop, "api"), prompt, "--worktree", "--background");
    const [name] = /claude-\d{4}-\d{4}/.exec(stdout);
    expect(stdout).toBe(
      `Started in the background, in the tmux window ${name}, on the new branch ${name}.\n` +
        `Its folder is ~/shop.worktrees/${name}/api\n`,
    );
    const [row] = await box.expectRows([{ agent: "claude", state: "stale", reason: "unreported", branch: name }]);
    expect(row.note).toBe("it may be asking you to trust the folder or to sign in");
    expect(await client.view()).toBe(`work ${first.id}`);

    await end(companion, "SIGTERM");
    expect(filesHolding(box.paths.home, "secret")).toEqual([]);
    await box.serve();
    await box.expectRows([{ id: row.id, agent: "claude" }]);
    expect(await box.ask("focus", { session: row.id })).toMatchObject({ reached: "pane" });
    expect(await client.view()).toBe(`work ${await server.tmux("list-panes", "-t", `work:=${name}`, "-F", "#D")}`);

    process.kill(await pid());
    await box.expectRows([]);
    expect((await box.snapshot()).ended).toEqual([]);
  });

  test("names a window for its folder, since tmux's arguments must not hold the prompt", async () => {
    const { box, shop, server } = await project();
    await server.pane(["new-session"]);
    const started = await box.ask("new", { agent: "claude", folder: shop, background: true, prompt: "Fix it" });
    expect(started.window).toBe("shop");
  });

  test("gives the row up to a session under its wrapper, but not to another in its folder", async () => {
    const { box, shop, server, pid } = await project("claude", 'sleep 600 & echo $! > "$TMUX_TMPDIR/child"; wait');
    await server.pane(["new-session"]);
    await box.ask("new", { agent: "claude", folder: shop, background: true });
    await pid();
    await box.agent("other").hook("SessionStart");
    await box.expectRows([{ id: "claude:other" }, { state: "stale", note: expect.stringContaining("first prompt") }]);

    const counts = [];
    const watcher = await connect(box.paths.socket, ({ sessions }) => counts.push(sessions.length));
    onCleanup(watcher.close);
    await box.agent("own", { pid: Number(read(join(box.root, "child"))) }).hook("SessionStart");
    await box.expectRows([{ state: "idle" }, { state: "idle" }]);
    expect([new Set(counts), watcher.snapshot.ended]).toEqual([new Set([2]), []]);
  });
});
