import { join } from "node:path";
import { hookCommand } from "../companion/setup/hook-script";
import { shellCommand } from "../shared/text";
import { eventually, write } from "../test/support/sandbox";
import { tmuxServer } from "../test/support/tmux";
import { FIGURES } from "./figures";
import { ratio } from "./report";
import { bareServer, installed, populate, race, serve, toolCall } from "./rig";

export async function hook() {
  const box = await installed();
  await serve(box);
  const [agent] = await populate(box, 20, "busy");
  const { socket } = await bareServer(box);
  const payload = join(box.root, "payload.json");
  write(payload, { session_id: "session-0", cwd: box.home, ...toolCall(1) });
  const commands = [
    ["/bin/sh", "-c", hookCommand(box.paths, "claude")("PostToolUse")],
    ["curl", "-q", "--silent", "--unix-socket", socket, "--data-binary", "@-", "http://localhost/"],
  ].map((words) => `${shellCommand(...words)} < ${payload}`);
  const env = { CLAUDE_PID: `${agent.pid}`, CLAUDE_CODE_ENTRYPOINT: "cli", TMUX: "/tmp/none,1,0", TMUX_PANE: "%0" };
  const [own, curl] = await race(box, 300, commands, env);
  // A hook that reached nobody would be quick too.
  expect((await box.ask("explain", { session: agent.id })).evidence.at(-1).source).toBe("PostToolUse hook");
  return [ratio("One status hook", own, curl, FIGURES.hook)];
}

/** Lists two waits, in the panes of an attached tmux. Returns their ids. */
export async function waitInTmux(box) {
  const server = tmuxServer(box);
  await server.pane(["new-session", "-s", "main"]);
  // On a terminal of its own, where the rig's usual client would be inside a second tmux.
  const attach = ["-qec", shellCommand(...server.attachCommand("main")), "/dev/null"];
  box.background("script", attach, { env: { TERM: "xterm" }, stdio: ["pipe", "ignore", "ignore"] });
  await eventually(async () => expect(await server.tmux("list-clients")).not.toBe(""));
  for (const id of ["a", "b"]) box.agent(id, await server.pane(["new-window", "-t", "main"])).status("waiting");
  const ids = ["claude:a", "claude:b"];
  const waits = ids.map((id) => expect.objectContaining({ id, state: "waiting" }));
  await eventually(async () => expect(await box.rows()).toEqual(expect.arrayContaining(waits)));
  return ids;
}

export async function next() {
  const box = await installed();
  await serve(box);
  await waitInTmux(box);
  const commands = [shellCommand(box.paths.launcher, "next"), shellCommand(process.execPath, "-e", "")];
  const [own, node] = await race(box, 60, commands);
  // A press that moved nobody would be quick too.
  expect((await box.ask("back")).reason).toBe("tmux pane main:0.0");
  return [ratio("`beckon next`, in tmux", own, node, FIGURES.next)];
}
