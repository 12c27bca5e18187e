import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { processes, readProcessTable } from "../../../companion/system/processes";
import { openInTerminal } from "../../../companion/terminals/open";
import { findRoute } from "../../../companion/terminals/route";
import { mac, REFUSED, say } from "../../support/mac";
import { read, write } from "../../support/sandbox";

// None of these programs runs here. The scripts are pinned in the snapshot, and the replies follow their documentation.

const app = (name, program = name) => `/Applications/${name}.app/Contents/MacOS/${program}`;
const TERMINAL = "/System/Applications/Utilities/Terminal.app/Contents/MacOS/Terminal";
const UUID = "0A1B2C3D-0000-4000-8000-00000000000F";

describe("Terminal.app", () => {
  const replies = { "front window": say("/dev/ttys003"), activate: say("found") };

  test("selects the tab with the agent's tty, whatever the variables say", async () => {
    const m = mac(TERMINAL, { replies, env: { TERM_PROGRAM: "iTerm.app", KITTY_WINDOW_ID: "1" } });
    expect(await m.jump()).toEqual({ reached: "tab", confirmed: true, reason: "its tab in Terminal" });
    expect(await m.isInView()).toBe(true);
    expect(m.scripts()).toMatchSnapshot();
  });

  test("checks of one moment ask what is in front once, and those of the next ask again", async () => {
    const m = mac(TERMINAL, { replies });
    await m.jump();
    const lsappinfo = m.lsappinfo('"pid"=97');
    const osascript = m.box.standIn("osascript", say("/dev/ttys004"));
    const table = readProcessTable();
    for (let check = 0; check < 3; check++) expect(await m.isInView(table)).toBe(false);
    expect(lsappinfo().map(([command]) => command)).toEqual(["front", "info"]);
    expect(osascript()).toHaveLength(1);

    m.box.standIn("osascript", say("/dev/ttys003"));
    expect(await m.isInView(readProcessTable())).toBe(true);
  });

  test("is unconfirmed when another window stays in front", async () => {
    const m = mac(TERMINAL, { replies: { ...replies, "front window": say("/dev/ttys004") } });
    expect(await m.jump()).toEqual({ reached: "tab", confirmed: false, reason: "its tab in Terminal" });
  });

  test("with the client refused as well, says so, and promises no row under node", async () => {
    const m = mac(TERMINAL, { replies: { tell: REFUSED } });
    const { reached, obstacle } = await m.jump(async () => ({ ok: false, error: "osascript failed ((-1743))" }));
    expect([reached, obstacle]).toEqual([
      "app",
      "macOS does not let Beckon control Terminal. Look for a switch for Terminal in System Settings > Privacy & Security > Automation. If that is on, restart Beckon",
    ]);
  });

  test("is not hidden by the Python that `pipenv shell` runs as", async () => {
    const python = "/opt/homebrew/Frameworks/Python.framework/Versions/3.13/Resources/Python.app/Contents/MacOS/Python";
    const m = mac(python, { above: ["-zsh", TERMINAL], replies: { ...replies, "front window": say("/dev/ttys000") } });
    expect(await m.jump()).toEqual({ reached: "tab", confirmed: true, reason: "its tab in Terminal" });
    expect(m.scripts()[0].at(-1)).toBe("/dev/ttys000");
  });

  test("is not taken for a terminal that was started from it by name", async () => {
    const m = mac("alacritty", { above: ["-zsh", TERMINAL], replies });
    m.files.executable = app("Alacritty", "alacritty");
    expect(await m.jump()).toEqual({ reached: "app", confirmed: true, reason: "Alacritty" });
    expect([m.opened(), m.scripts()]).toEqual([[["-a", "/Applications/Alacritty.app"]], []]);
  });

  test("with automation refused, raises the application and names the setting", async () => {
    const m = mac(TERMINAL, { replies: { tell: REFUSED } });
    expect(await m.jump()).toMatchObject({
      reached: "app",
      reason: expect.stringMatching(
        /^Terminal, but macOS does not let .* Privacy & Security > Automation\. If that is on, restart Beckon$/,
      ),
    });
    expect(m.opened()).toEqual([["-a", "/System/Applications/Utilities/Terminal.app"]]);
  });

  test("is not scripted by a background check or by doctor before a jump has been allowed", async () => {
    const m = mac(TERMINAL, { replies });
    expect(await m.isInView()).toBe(false);
    expect(await m.previewJump()).toMatchObject({
      reached: "tab",
      obstacle: "macOS has yet to let Beckon control Terminal",
    });
    expect([m.scripts(), m.opened()]).toEqual([[], []]);
  });

  test("one slow reply costs neither the grant nor another application's notice", async () => {
    const m = mac(TERMINAL, { replies: { ...replies, "front window": "exec sleep 9" }, grants: { iTerm2: "old" } });
    await m.jump();
    expect(await m.isInView()).toBe(false);
    expect([Object.keys(m.automation.grants()), m.automation.problem().message]).toEqual([
      ["iTerm2", "Terminal"],
      expect.stringContaining("control iTerm2."),
    ]);
  });

  test("after a change of Node it is not scripted either, and that is said until a jump is allowed again", async () => {
    const m = mac(TERMINAL, { replies, grants: { Terminal: "v20.0.0 /old/node" } });
    expect(m.automation.problem().message).toMatch(
      /^Node, or what starts it, has changed, so macOS may ask again whether Beckon may control Terminal/,
    );
    expect([await m.isInView(), m.scripts()]).toEqual([false, []]);
    await m.jump();
    expect([await m.isInView(), m.automation.problem()]).toEqual([true, undefined]);
  });

  test.each([
    [
      "in front, as newer systems put it",
      (m) => m.lsappinfo('"Terminal" ASN:0x0-0x1001:\n    pid = 97 type="Foreground"'),
      true,
    ],
    ["behind another application", (m) => m.lsappinfo('"pid"=970'), false],
    ["on another tab", (m) => m.box.standIn("osascript", say("/dev/ttys004")), false],
    ["locked", (m) => m.ioreg("Yes", 0), false],
    ["left alone for three minutes", (m) => m.ioreg("No", 180e9), false],
    ["unable to say", (m) => m.box.standIn("ioreg", "exit 1"), false],
  ])("%s", async (_, change, inView) => {
    const m = mac(TERMINAL, { replies });
    await m.jump();
    change(m);
    expect(await m.isInView()).toBe(inView);
  });
});

describe("iTerm2", () => {
  const SERVER = "/Users/ada/Library/Application Support/iTerm2/iTermServer-3.5.0";
  const env = { ITERM_SESSION_ID: `w0t1p0:${UUID}` };
  const others = [app("iTerm", "iTerm2")];
  const sessions = [
    "A\t/dev/ttys001\tmissing value\tmissing value",
    "B\t/dev/ttys003\tgateway\t",
    "C\tmissing value\tclient\t7",
  ];
  const replies = { "select s": say("found"), "current session": say("B"), repeat: say(sessions.join("\n")) };

  test("selects the session with the agent's tty", async () => {
    const m = mac(SERVER, { others, replies });
    m.lsappinfo('"pid"=50');
    expect(await m.jump()).toEqual({ reached: "pane", confirmed: true, reason: "its tab in iTerm2" });
    expect(await m.isInView()).toBe(true);
    expect(m.scripts()).toMatchSnapshot();
  });

  test.each([
    ["%7", ["C"]],
    ["%8", []],
  ])("under tmux -CC, pane %s selects %j", async (tmuxPane, selected) => {
    const m = mac(SERVER, { env, replies });
    const [tab] = await findRoute({ process: { pid: 100 }, env: {}, tmuxPane }, readProcessTable(), m.automation);
    expect((await tab.focus()).ok).toBe(selected.length > 0);
    expect(m.scripts().flatMap(([, ...args]) => args)).toEqual(selected);
  });

  test("with automation refused it goes by URL, which is unconfirmed, and only with a valid id", async () => {
    const m = mac(SERVER, { env, others, replies: { tell: REFUSED } });
    expect(await m.jump()).toMatchObject({
      reached: "pane",
      confirmed: false,
      obstacle: expect.stringContaining("Automation"),
    });
    expect(m.opened()).toEqual([[`iterm2:reveal?sessionid=w0t1p0:${UUID}`]]);
    processes.environment.mockResolvedValue({ ITERM_SESSION_ID: `w0t1p0:${UUID}&x=y` });
    expect((await m.jump()).reached).toBe("app");
  });

  test("a hotkey window, which its listing lacks, is reached by URL", async () => {
    const m = mac(SERVER, { env, others, tty: "ttys009", replies });
    expect(await m.jump()).toEqual({ reached: "pane", confirmed: false, reason: "its tab in iTerm2" });
    expect(m.opened()).toEqual([[`iterm2:reveal?sessionid=w0t1p0:${UUID}`]]);
  });

  test("is not launched when only its server lives on", async () => {
    const m = mac(SERVER, { env, replies: { tell: "echo 'execution error: (-600)' >&2; exit 1" } });
    expect(await m.jump()).toMatchObject({ reached: "none", reason: "iTerm2 is not running" });
    expect(m.opened()).toEqual([]);
  });
});

describe("Ghostty", () => {
  const GHOSTTY = app("Ghostty", "ghostty");
  const NO_TTY = { "tty of t": "echo 'The variable tty is not defined. (-2753)' >&2; exit 1" };
  const list = (...titles) => ({
    "working directory of t": say(
      ["other\t/Users/ada\t~", ...titles.map((title, i) => `T${i}\t/Users/ada/shop\t${title}`)].join("\n"),
    ),
  });
  const focused = (m) =>
    m
      .scripts()
      .filter(([script]) => script.includes("focus ("))
      .map(([, id]) => id);

  test("goes by tty where the version has it", async () => {
    const ttys = say("T0\t/dev/ttys001\nT1\t/dev/ttys003");
    const m = mac(GHOSTTY, {
      replies: { "tty of t": ttys, ...list("✳ Fix the login test", "zsh"), "front window": say("T1") },
    });
    expect(await m.jump()).toEqual({ reached: "pane", confirmed: true, reason: "its tab in Ghostty" });
    expect(m.scripts()).toMatchSnapshot();
    expect(await m.isInView()).toBe(true);
  });

  test.each([
    ["the only one in the folder", ["anything"], "T0"],
    ["the title, among several", ["✳ Fix the login test again", "✳ Fix the login test"], "T1"],
  ])("otherwise by %s", async (_, titles, id) => {
    const m = mac(GHOSTTY, { replies: { ...NO_TTY, ...list(...titles) } });
    await m.jump();
    expect(focused(m)).toEqual([id]);
  });

  test("the only one in the folder may be a plain shell, so it is neither confirmed nor taken to be in view", async () => {
    const m = mac(GHOSTTY, { tty: "ttys999", replies: { ...NO_TTY, ...list("~/shop"), "front window": say("T0") } });
    expect([(await m.jump()).confirmed, await m.isInView()]).toEqual([false, false]);
  });

  test("then by a marker on the tty, which it takes back and remembers", async () => {
    const tty = `/tmp/beckon-tty-${process.pid}`;
    write(tty, "");
    const second = `marker=$(grep -ao '/beckon-[0-9a-f]*' ${tty} | head -1); printf 'T0\\t/Users/ada/shop\\tsame\\nT1\\t%s\\tsame\\n' "\${marker:-/Users/ada/shop}"`;
    const m = mac(GHOSTTY, {
      tty: `..${tty}`,
      replies: { ...NO_TTY, "working directory of t": second, "front window": say("T1") },
    });
    await m.jump();
    expect(focused(m)).toEqual(["T1"]);
    expect(read(tty)).toMatch(/^.\]7;file:\/\/localhost\/Users\/ada\/shop\p{Cc}/u);
    write(tty, "");
    expect([await m.isInView(), read(tty)]).toEqual([true, ""]);
    await m.box.exec("/bin/rm", [tty]);
  });

  test("with macos-applescript off, which lists nothing, names that option", async () => {
    expect((await mac(GHOSTTY).jump()).obstacle).toBe("reaching a tab needs Ghostty 1.3 with macos-applescript on");
  });

  test("and with no way to tell, raises only the application", async () => {
    const m = mac(GHOSTTY, { tty: "ttys999", replies: { ...NO_TTY, ...list("same", "same") } });
    expect(await m.jump()).toMatchObject({
      reached: "app",
      reason: "Ghostty, but Beckon cannot tell which tab of Ghostty it is in",
    });
    expect(focused(m)).toEqual([]);
  });
});

test("WezTerm activates the pane with the agent's tty, and is unsure among several windows", async () => {
  const m = mac(app("WezTerm", "wezterm-gui"), { env: { WEZTERM_PANE: "1", WEZTERM_UNIX_SOCKET: "/tmp/gui-sock" } });
  const panes = (window) =>
    JSON.stringify([
      { window_id: 0, pane_id: 1, tty_name: "/dev/ttys001" },
      { window_id: window, pane_id: 4, tty_name: "/dev/ttys003" },
    ]);
  const standIn = (window) =>
    m.box.standIn(
      "wezterm",
      `[ "$WEZTERM_UNIX_SOCKET" = /tmp/gui-sock ] && case $3 in list) ${say(panes(window))} ;; list-clients) ${say('[{"focused_pane_id":4}]')} ;; esac`,
    );
  const calls = standIn(0);
  expect(await m.jump()).toEqual({ reached: "pane", confirmed: true, reason: "its pane in WezTerm" });
  expect(calls().at(-1)).toEqual(["cli", "--no-auto-start", "activate-pane", "--pane-id", "4"]);
  expect([m.opened(), await m.isInView()]).toEqual([[["-a", "/Applications/WezTerm.app"]], true]);
  standIn(1);
  expect(await m.jump()).toMatchObject({ reached: "pane", confirmed: false });
});

test("kitty's window is found by ancestry, not by its variable", async () => {
  const m = mac(app("kitty"), { env: { KITTY_WINDOW_ID: "1", KITTY_LISTEN_ON: "unix:/tmp/kitty-97" } });
  const tab = (id, pid) => ({ is_focused: false, windows: [{ id, pid, is_focused: true }] });
  const calls = m.box.standIn("kitty", say(JSON.stringify([{ is_focused: true, tabs: [tab(1, 5), tab(2, 98)] }])));
  expect((await m.jump()).reached).toBe("pane");
  expect(calls().at(-1)).toEqual(["@", "--to", "unix:/tmp/kitty-97", "focus-window", "--match", "id:2"]);
  expect(await m.isInView()).toBe(false);
});

test("kitty's socket is found among its open files when the variables are hidden, as those of ssh are", async () => {
  const m = mac(app("kitty"));
  const windows = [{ id: 2, pid: 98, is_focused: true }];
  const calls = m.box.standIn(
    "kitty",
    say(JSON.stringify([{ is_focused: true, tabs: [{ is_focused: true, windows }] }])),
  );
  expect((await m.jump()).obstacle).toMatch(/^kitty's remote control is off/);
  m.files.sockets = ["/tmp/kitty-97"];
  expect((await m.jump()).reached).toBe("pane");
  expect(calls().at(-1)).toEqual(["@", "--to", "unix:/tmp/kitty-97", "focus-window", "--match", "id:2"]);
});

describe.each([
  [
    "Warp",
    { WARP_FOCUS_URL: `warp://session/${"a".repeat(32)}` },
    `warp://session/${"a".repeat(32)}`,
    { WARP_FOCUS_URL: "https://example.com" },
  ],
  [
    "cmux",
    { CMUX_WORKSPACE_ID: UUID, CMUX_SURFACE_ID: UUID, TERM_PROGRAM: "ghostty" },
    `cmux://workspace/${UUID}/surface/${UUID}`,
    { CMUX_WORKSPACE_ID: UUID, CMUX_SURFACE_ID: "../x" },
  ],
])("%s", (name, env, url, invalid) => {
  test("goes by URL, which is unconfirmed, and always alerts", async () => {
    const m = mac(app(name), { env });
    expect(await m.jump()).toEqual({ reached: "pane", confirmed: false, reason: `its tab in ${name}` });
    expect(m.opened()).toEqual([[url], ["-a", `/Applications/${name}.app`]]);
    expect(await m.isInView()).toBe(false);
  });

  test("with the variables hidden, says that, and blames no version or setting", async () => {
    const obstacle = `the variable that names its tab in ${name} cannot be read`;
    expect(await mac(app(name)).jump()).toMatchObject({ reached: "app", obstacle });
  });

  test("opens nothing that has another shape", async () => {
    const m = mac(app(name), { env: invalid });
    expect((await m.jump()).reached).toBe("app");
    expect(m.opened()).toEqual([["-a", `/Applications/${name}.app`]]);
  });
});

describe("editors", () => {
  const storage = (product) => (home, root) =>
    write(join(home, "Library/Application Support", product, "User/globalStorage/storage.json"), {
      windowsState: {
        lastActiveWindow: { folder: "file:///other" },
        openedWindows: [{ folder: pathToFileURL(root) }, {}],
      },
    });
  const zed = (_, root) => {
    mkdirSync(join(root, ".git"));
    processes.environment.mockResolvedValue({ PWD: root });
  };
  const zedWithHiddenVariables = (_, root) => {
    mkdirSync(join(root, ".git"));
    processes.openFiles.mockResolvedValue({ cwd: root });
  };

  test("Cursor is given no folder, though the root is known", async () => {
    const m = mac("/Applications/Cursor.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper");
    m.facts.cwd = m.box.home;
    storage("Cursor")(m.box.home, m.box.home);
    expect(await m.jump()).toMatchObject({ reached: "app", obstacle: "its project's window is unconfirmed" });
    expect(m.opened()).toEqual([["-a", "/Applications/Cursor.app"]]);
  });

  test.each([
    ["Visual Studio Code", storage("Code")],
    ["Zed", zed],
    ["Zed Preview", zedWithHiddenVariables],
    ["IntelliJ IDEA", (_, root) => mkdirSync(join(root, ".idea"))],
  ])("%s gets its project's window once the root is known, and before that the application", async (name, showRoot) => {
    const bundle = `/Applications/${name}.app`;
    const m = mac(`${bundle}/Contents/Frameworks/Helper.app/Contents/MacOS/Helper`);
    const root = join(m.box.home, "shop");
    m.facts.cwd = join(root, "src");
    mkdirSync(m.facts.cwd, { recursive: true });
    expect((await m.jump()).reached).toBe("app");
    showRoot(m.box.home, root);
    expect(await m.jump()).toMatchObject({ reached: "window", confirmed: false });
    expect(m.opened()).toEqual([
      ["-a", bundle],
      ["-a", bundle, root],
    ]);
    expect(await m.isInView()).toBe(false);
  });
});

test("any other application is raised, and is never taken to be in view", async () => {
  const m = mac(app("Alacritty", "alacritty"));
  expect(await m.jump()).toEqual({ reached: "app", confirmed: true, reason: "Alacritty" });
  expect(await m.isInView()).toBe(false);
});

test("under screen, the variables of the terminal that started it lead nowhere", async () => {
  const m = mac("SCREEN", { env: { TERM_PROGRAM: "iTerm.app", __CFBundleIdentifier: "com.googlecode.iterm2" } });
  expect([(await m.jump()).reached, m.opened(), m.scripts()]).toEqual(["none", [], []]);
});

describe("Zellij", () => {
  const env = { ZELLIJ_SESSION_NAME: "work", ZELLIJ_PANE_ID: "0" };
  function zellij(clients, version = "0.44.1") {
    const m = mac("/opt/homebrew/bin/zellij", { env });
    const listing = ["CLIENT_ID ZELLIJ_PANE_ID RUNNING_COMMAND", ...clients].join("\n");
    return {
      ...m,
      calls: m.box.standIn("zellij", `case $3 in list-clients) ${say(listing)} ;; "") echo zellij ${version} ;; esac`),
    };
  }

  test("focuses the pane by its id", async () => {
    const m = zellij(["1 terminal_3 vim"]);
    expect(await m.jump()).toMatchObject({
      reached: "pane",
      reason: "pane 0 of Zellij's work; its terminal was not raised",
    });
    expect(m.calls().at(-1)).toEqual(["--session=work", "action", "focus-pane-id", "terminal_0"]);
  });

  test("says which version it needs", async () => {
    const m = zellij(["1 terminal_3 vim"], "0.43.1");
    expect((await m.jump()).reason).toBe("reaching a pane needs Zellij 0.44.1");
  });

  test("with the variables hidden, says that", async () => {
    const { reason } = await mac("/opt/homebrew/bin/zellij").jump();
    expect(reason).toBe("the variable that names its pane in Zellij cannot be read");
  });

  test("with no client, offers to attach", async () => {
    expect(await zellij([]).jump()).toMatchObject({ reached: "none", command: "zellij attach -- work" });
  });
});

describe("Open in Terminal", () => {
  const COMMAND = `cd '/Users/ada/"shop"' && codex resume 1`;

  test.each(["auto", "iterm2", "ghostty"])("in %s gets the command as an argument", async (choice) => {
    const m = mac(TERMINAL);
    await openInTerminal(COMMAND, choice, m.automation);
    expect(m.scripts()).toMatchSnapshot();
  });

  test("in any other runs it in the user's shell, and a control character is refused", async () => {
    const m = mac(TERMINAL);
    await openInTerminal(COMMAND, "wezterm", m.automation);
    await expect(openInTerminal("cd '\x03'", "auto", m.automation)).rejects.toThrow("control character");
    expect(m.opened()).toEqual([
      ["-n", "-a", "wezterm", "--args", "start", "--", expect.any(String), "-l", "-i", "-c", COMMAND],
    ]);
  });
});
