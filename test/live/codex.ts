import { existsSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pidExists } from "../../companion/system/processes";
import { eventually, onCleanup, pretendMac, read, sandbox, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentCommand, commandHook, openAgent, prepareProject, setUpBeckon } from "./agent";
import { scriptedApi } from "./responses-api";

const READY = /(default|medium|low|high) · /;

/** A home in which the real Codex talks to a scripted API. `title` replaces what setup put in its terminal's title. */
export async function prepareCodex(box, { title = undefined, withBeckon = true, stopHook = undefined } = {}) {
  const cwd = prepareProject(box);
  const home = join(box.home, ".codex");
  const api = await scriptedApi();
  const config = `model = "gpt-6.3-astra"
model_provider = "scripted"
approval_policy = "on-request"
sandbox_mode = "read-only"
check_for_update_on_startup = false
model_providers.scripted = { name = "scripted", base_url = "${api.url}", wire_api = "responses", request_max_retries = 0 }
projects."${cwd}".trust_level = "trusted"
`;
  write(join(home, "config.toml"), config);
  if (stopHook) write(join(home, "hooks.json"), { hooks: { Stop: commandHook(stopHook) } });
  if (withBeckon) await setUpBeckon(box);
  if (title) write(join(home, "config.toml"), `${config}tui.terminal_title = ${JSON.stringify(title)}\n`);
  onCleanup(() => stopDaemon(home));

  async function start({ trust = true, args = [], open = undefined } = {}) {
    const ready = new RegExp(`Hooks need review|${READY.source}|Would you like`);
    const screen = await openAgent(box, agentCommand("codex", args), { cwd, ready, open });
    await sleep(700);
    if ((await screen.text()).includes("Hooks need review")) {
      for (const key of [...(trust ? ["Down"] : ["Down", "Down"]), "Enter"])
        await sleep(300).then(() => screen.press(key));
      await screen.shows(READY);
    }
    return screen;
  }
  return { api, start };
}

/** A sandbox with Codex and a companion. */
export async function codex({ title = undefined, asMac = false, withBeckon = true } = {}) {
  const box = sandbox();
  if (asMac) pretendMac(box);
  const { api, start } = await prepareCodex(box, { title, withBeckon });

  /** The user is in another session of the same server. */
  async function startInTmux(options = {}) {
    const screen = await start({ ...options, open: terminal });
    await screen.server.pane(["new-session", "-s", "elsewhere"]);
    const client = await screen.server.attach("elsewhere");
    async function expectJump(session) {
      await screen.server.tmux("switch-client", "-t", "elsewhere");
      expect(await box.ask("focus", { session })).toMatchObject({ reached: "pane", confirmed: true });
      expect(await client.view()).toBe(`main ${screen.pane.id}`);
    }
    return { ...screen, expectJump };
  }

  const asking = (command) =>
    eventually(async () => {
      const row = (await box.rows()).find(({ requests }) => requests[0]?.summary === `Bash: ${command}`);
      expect(row).toMatchObject({ state: "waiting", reason: "permission" });
      expect(row.note).toBeUndefined();
      return row;
    });
  return { box, api, start, startInTmux, asking, companion: withBeckon && (await box.serve()) };
}

export const killDaemon = (box) =>
  process.kill(JSON.parse(read(join(box.home, ".codex/app-server-daemon/daemon.pid"))).pid, "SIGKILL");

/** It outlives its terminals, and keeps its sockets outside its home. */
function stopDaemon(home) {
  for (const folder of ["app-server-daemon", "app-server-control"].map((name) => join(home, name)).filter(existsSync)) {
    for (const file of readdirSync(folder)
      .map((name) => join(folder, name))
      .filter(existsSync)) {
      if (file.endsWith(".sock"))
        for (const suffix of [".lock", ""]) rmSync(realpathSync(file) + suffix, { force: true });
      if (file.endsWith(".pid"))
        [JSON.parse(read(file)).pid].filter(pidExists).forEach((pid) => process.kill(pid, "SIGKILL"));
    }
  }
}
