import { once } from "node:events";
import { mkdirSync, openSync } from "node:fs";
import { networkInterfaces } from "node:os";
import { join } from "node:path";
import { chromium } from "playwright-core";
import { orUndefined } from "../../shared/errors";
import { shellCommand } from "../../shared/text";
import { startDunst, startWindows } from "../support/desktop";
import { eventually, onCleanup, write } from "../support/sandbox";
import { driveWindow, KEYBINDINGS, SLOW_MS } from "./window";

// The network namespace is private, so fixed ports collide with nothing.
const EDITOR = "127.0.0.1:8080";
const DEBUG_PORT = 9222;

const SETTINGS = {
  "security.workspace.trust.enabled": false,
  "workbench.startupEditor": "none",
  "workbench.secondarySideBar.defaultVisibility": "hidden",
  "chat.disableAIFeatures": true,
  "git.enabled": false,
  // This keeps a terminal's text in the page.
  "terminal.integrated.gpuAcceleration": "off",
  // An agent's whole dialog fits in the panel.
  "terminal.integrated.fontSize": 8,
  "terminal.integrated.initialHint": false,
  "terminal.integrated.localEchoEnabled": "off",
  "terminal.integrated.commandsToSkipShell": KEYBINDINGS.map(({ command }) => command),
};

/** Puts conda-forge's code-server on the sandbox's PATH. Its own launcher would keep extensions outside the home. */
export function addCodeServer(box) {
  const prefix = process.env.BECKON_TEST_CODE_SERVER;
  if (!prefix) throw new Error("Install conda-forge's code-server, and set BECKON_TEST_CODE_SERVER to its prefix.");
  const command = shellCommand(join(prefix, "bin/node"), join(prefix, "share/code-server/out/node/entry.js"));
  write(join(box.bin, "code-server"), `#!/bin/sh\nexec ${command} "$@"\n`, 0o755);
}

/** A desktop with banners, on which a real VS Code can open windows. Call it before the companion starts. */
export async function startDesktop(box) {
  const dunst = await startDunst(box);
  return { dunst, ...(await startWindows(box)) };
}

/** Starts the editor's server. Its windows are Chromium's, and have the real focus of the desktop. */
export async function startEditor(box, { xdotool }) {
  if (Object.keys(networkInterfaces()).join() !== "lo") throw new Error("Run this with `npm run test:editor`.");
  const user = join(box.home, ".local/share/code-server/User");
  write(join(user, "settings.json"), SETTINGS);
  write(join(user, "keybindings.json"), KEYBINDINGS);
  write(join(box.home, ".bashrc"), `PS1='shell-$$> '\nPATH=${shellCommand(box.env.PATH)}\n`);
  const log = openSync(join(box.root, "editor.log"), "a");

  /** Both programs start many others, which end with their group. */
  function startGroup(program, args, env = {}) {
    const own = { TMPDIR: box.root, XDG_RUNTIME_DIR: box.root, LANG: "C.UTF-8", ...env };
    const child = box.background(program, args, { detached: true, stdio: ["ignore", log, log], env: own });
    onCleanup(() => orUndefined(() => process.kill(-child.pid, "SIGKILL")));
    return child;
  }
  const answers = (url) => eventually(async () => expect((await fetch(url)).ok).toBe(true), SLOW_MS);

  const quiet = ["--disable-telemetry", "--disable-update-check", "--disable-proxy", "--ignore-last-opened"];
  const env = { DISPLAY: undefined, SHELL: "/bin/bash", EXTENSIONS_GALLERY: "{}" };
  startGroup("code-server", ["--bind-addr", EDITOR, "--auth", "none", ...quiet], env);
  await answers(`http://${EDITOR}/healthz`);
  const opened = new Set();
  let browser;

  return async function openWindow(name) {
    const folder = join(box.home, name);
    mkdirSync(folder, { recursive: true });
    const flags = ["--no-sandbox", "--no-first-run", "--disable-gpu", "--test-type", "--password-store=basic"];
    const own = [
      `--user-data-dir=${box.root}/browser`,
      `--remote-debugging-port=${DEBUG_PORT}`,
      "--window-size=1200,800",
    ];
    const app = `--app=http://${EDITOR}/?folder=${encodeURIComponent(folder)}`;
    const launcher = startGroup("chromium", [...flags, ...own, app], { DBUS_SESSION_BUS_ADDRESS: "disabled:" });
    // A second launch only hands its address to the first.
    if (browser) await once(launcher, "exit");
    await answers(`http://127.0.0.1:${DEBUG_PORT}/json/version`);
    browser ??= await chromium.connectOverCDP(`http://127.0.0.1:${DEBUG_PORT}`, { noDefaults: true });
    const page = await eventually(() => {
      const isNew = (each) => !opened.has(each) && each.url().includes("folder=");
      const found = browser.contexts()[0].pages().find(isNew);
      expect(found).toBeDefined();
      return found;
    }, SLOW_MS);
    opened.add(page);
    return driveWindow(page, xdotool);
  };
}

/** Lists a waiting session in the terminal of this process. Resolves once Beckon can select that terminal. */
export async function waitIn(box, pid) {
  const agent = box.agent(`wait-${pid}`, { pid });
  await agent.hook("SessionStart");
  agent.status("waiting");
  await untilReachable(box, agent.id);
  return agent.id;
}

/** An extension starts some time after its window. */
export const untilReachable = (box, session) =>
  eventually(async () => expect((await box.ask("reach", { session })).reason).toMatch("in code-server"), SLOW_MS);
