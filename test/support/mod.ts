import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { eventually, read, ROOT, write } from "./sandbox";

export const BUILT_MOD = join(ROOT, "dist/assets/agents/claude/assets/mod.js");

/** Runs the real mod against the part of Claude Code's interface that it uses. Each line of input is a step. */
const HOST = `
import { request } from "node:http";
import { createInterface } from "node:readline";
import { text } from "node:stream/consumers";
// By event, or by door for an event that has several.
const handlers = {};
(await import(process.argv[1])).register((name, ...rest) => (handlers[rest[0].door ?? name] = rest.at(-1)));
const fire = (name, event) => handlers[name]?.($, event, (passed) => passed);
let [id, menu, closeMenu] = [process.argv[2]];
const $ = {
  env: { get: async (name) => process.env[name] },
  clock: { after: (ms, run) => setTimeout(run, ms) },
  session: { id: async () => id },
  http: { fetch: (url, { body, ...options }) => new Promise((resolve, reject) =>
    request(url, { ...options, agent: false }, async (got) => resolve({ ok: got.statusCode < 300, text: await text(got) }))
      .on("error", reject).end(body)) },
  turn: { abort: async ({ turnId }) => (console.log("aborted"), fire("turn.complete", { turnId })) },
  prompt: { async submit({ text }) {
    await menu;
    const { block } = (await fire("classic.UserPromptSubmit", { prompt: text, session_id: id })) ?? {};
    if (block) return (console.log("dropped"), { drop: block });
    const row = { origin: { name: "beckon-reply" }, message: { content: [{ type: "text", text }] } };
    console.log(JSON.stringify((await fire("prompt", row)).message.content[0].text));
    await fire("turn.start", { turnId: "t" });
  } },
};
fire("session.start", { isInteractive: true });
for await (const line of createInterface({ input: process.stdin })) {
  if (line === "open a menu") menu = new Promise((resolve) => (closeMenu = resolve));
  if (line === "close the menu") closeMenu();
  if (line === "start a turn") fire("turn.start", { turnId: "t" });
  if (line === "apply a policy") delete handlers["classic.UserPromptSubmit"];
  if (line === "clear") id = "cleared";
  console.error(line);
}`;

/** An idle Claude Code session whose mod is connected. `did` lists the prompts that it took, and its aborts. */
export async function withMod(box, id = "a") {
  const file = join(box.root, "mod.mjs");
  mkdirSync(box.paths.home, { recursive: true });
  const mod = read(BUILT_MOD);
  write(file, mod.replace("@SOCKET@", "~/.beckon/beckon.sock"));
  const host = box.background(process.execPath, ["--input-type=module", "-e", HOST, file, id], { stdio: "pipe" });
  const output = { stdout: "", stderr: "" };
  for (const name of ["stdout", "stderr"]) host[name].on("data", (chunk) => (output[name] += chunk));

  const env = { CLAUDE_CODE_ENTRYPOINT: "cli", CLAUDE_CODE_SESSION_ATTENDED: "1" };
  const agent = box.agent(id, { pid: host.pid, env });
  agent.status("idle");
  await eventually(async () =>
    expect(await box.rows()).toContainEqual(expect.objectContaining({ id: agent.id, replyable: true })),
  );
  return {
    ...agent,
    host,
    did: () => output.stdout.split("\n").filter(Boolean),
    async step(line) {
      host.stdin.write(`${line}\n`);
      await eventually(() => expect(output.stderr).toContain(line));
    },
  };
}
