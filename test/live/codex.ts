import { existsSync, mkdirSync, readdirSync, realpathSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pidExists } from "../../companion/system/processes";
import { eventually, onCleanup, pretendMac, read, sandbox, sleep, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { agentProgram, prompt } from "./agent";
import { scriptedApi } from "./responses-api";

const READY = /(default|medium|low|high) · /;

/** A Codex home after `beckon setup`, with a companion. `title` replaces what setup put in its terminal's title. */
export async function codex({ title = undefined, asMac = false, withBeckon = true } = {}) {
  const box = sandbox();
  if (asMac) pretendMac(box);
  const [cwd, home] = [join(box.home, "shop"), join(box.home, ".codex")];
  // Codex makes no helper programs for a home that is inside the temporary folder.
  Object.assign(box.env, { TMPDIR: join(box.root, "tmp"), LANG: "C.UTF-8" });
  for (const folder of [cwd, box.env.TMPDIR]) mkdirSync(folder);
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
  if (withBeckon) expect((await box.beckon("setup", "--yes", "--no-service")).code).toBe(0);
  if (title) write(join(home, "config.toml"), `${config}tui.terminal_title = ${JSON.stringify(title)}\n`);
  onCleanup(() => stopDaemon(home));

  async function start({ trust = true, args = [], open = terminal } = {}) {
    // Codex's launcher is a Node script, which must choose the binary for this system.
    const screen = await open(box, ["env", "-u", "NODE_OPTIONS", agentProgram("codex"), ...args], { cwd });
    await screen.shows(new RegExp(`Hooks need review|${READY.source}|Would you like`), 60_000);
    await sleep(700);
    if ((await screen.text()).includes("Hooks need review")) {
      for (const key of [...(trust ? ["Down"] : ["Down", "Down"]), "Enter"])
        await sleep(300).then(() => screen.press(key));
      await screen.shows(READY);
    }
    await screen.server.pane(["new-session", "-s", "elsewhere"]);
    const client = await screen.server.attach("elsewhere");
    async function expectJump(session) {
      await screen.server.tmux("switch-client", "-t", "elsewhere");
      expect(await box.ask("focus", { session })).toMatchObject({ reached: "pane", confirmed: true });
      expect(await client.view()).toBe(`main ${screen.pane.id}`);
    }
    return { ...screen, expectJump, prompt: (text) => prompt(screen, text) };
  }

  const asking = (command) =>
    eventually(async () => {
      const row = (await box.rows()).find(({ requests }) => requests[0]?.summary === `Bash: ${command}`);
      expect(row).toMatchObject({ state: "waiting", reason: "permission" });
      expect(row.note).toBeUndefined();
      return row;
    });
  return { box, api, start, asking, companion: withBeckon && (await box.serve()) };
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
