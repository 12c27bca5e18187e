import { join } from "node:path";
import { macApp } from "../../companion/terminals/mac-app";
import { startX } from "../support/desktop";
import { describeWith } from "../support/needs";
import { eventually, onCleanup, read, sandbox } from "../support/sandbox";
import { tmuxServer } from "../support/tmux";

describe("an application on macOS", () => {
  function mac(runningApps = "") {
    const box = sandbox();
    const { PATH } = process.env;
    process.env.PATH = box.bin;
    onCleanup(() => (process.env.PATH = PATH));
    box.standIn("lsappinfo", `echo '${runningApps}'`);
    return box.standIn("open");
  }
  const lineage = (...commands) => commands.map((command) => ({ command }));

  test("is found by ancestry, whatever the inherited variable says", async () => {
    const opened = mac();
    const place = {
      env: { __CFBundleIdentifier: "com.apple.Terminal" },
      lineage: lineage(
        "claude",
        "/Library/Python.app/Contents/MacOS/Python",
        "/Applications/My Editor.app/Contents/Frameworks/Helper.app/Contents/MacOS/Helper",
      ),
    };
    expect(await macApp.focus(place)).toEqual({ reached: "app", confirmed: true, reason: "My Editor" });
    expect(opened()).toEqual([["-a", "/Applications/My Editor.app"]]);
  });

  test.each([
    ["is raised by bundle id if it is running", 'ASN:0x0-0x1-"iTerm2":', [["-b", "com.googlecode.iterm2"]]],
    ["is never launched", "", []],
  ])("%s", async (_, running, calls) => {
    const opened = mac(running);
    await macApp.focus({ lineage: lineage("claude", "-zsh"), env: { __CFBundleIdentifier: "com.googlecode.iterm2" } });
    expect(opened()).toEqual(calls);
  });
});

test("a background session says that it has no terminal, and how to open it", async () => {
  const box = sandbox();
  box.agent("a").status("waiting", { kind: "bg", jobId: "job1" });
  await box.serve();
  expect(await box.ask("next")).toMatchObject({
    reached: "none",
    reason: "it has no terminal",
    command: "claude attach job1",
  });
});

describeWith(["Xvfb", "openbox", "xterm", "xdotool", "tmux"], "a terminal on X11", () => {
  test("has its window raised", async () => {
    const box = sandbox();
    await startX(box);
    box.background("openbox", []);
    const active = async () => (await box.exec("xdotool", ["getactivewindow"])).stdout.trim();
    await eventually(async () => expect((await box.exec("xdotool", ["get_num_desktops"])).code).toBe(0));
    function xterm(name) {
      box.background("xterm", ["-e", "sh", "-c", `echo $$ $WINDOWID > ${name}; exec sleep 600`]);
      return appears(name);
    }
    function appears(name) {
      return eventually(async () => {
        const [pid, window] = read(join(box.root, name)).trim().split(" ");
        expect(await active()).toBe(window);
        return { pid: Number(pid), window };
      });
    }
    const { pid, window } = await xterm("agent");
    await xterm("other");
    box.agent("a", { pid }).status("waiting");
    await box.serve();
    expect(await box.ask("next")).toMatchObject({ reached: "window", confirmed: true, reason: "xterm" });
    expect(await active()).toBe(window);

    // One that was started from a tmux pane descends from it and has its variables, but is not in it.
    const inherited = `xterm -e env TMUX="$TMUX" sh -c 'echo $$ $WINDOWID > nested; exec sleep 600'; :`;
    await tmuxServer(box).pane(["new-session", "-c", box.root], inherited);
    const nested = await appears("nested");
    await xterm("last");
    const agent = box.agent("b", { pid: nested.pid });
    agent.status("waiting");
    await box.expectRows([{}, {}]);
    expect(await box.ask("focus", { session: agent.id })).toMatchObject({ reached: "window", reason: "xterm" });
    expect(await active()).toBe(nested.window);
  });
});
