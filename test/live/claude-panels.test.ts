// The test stands in for an editor's panel and for the app, which drive the real Claude Code over its standard streams.
import { readdirSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { eventually, sandbox } from "../support/sandbox";
import { shown } from "./agent";
import { prepareClaude } from "./claude";

jest.setTimeout(120_000);

const ARGS = "--input-format stream-json --output-format stream-json --verbose --permission-prompt-tool stdio";

test.each([
  ["claude-vscode", "editor panel"],
  ["claude-desktop", "Claude app"],
])("under %s, Beckon or the host answers, whichever is first, and turns end", async (entrypoint, surface) => {
  const box = sandbox();
  const { cwd } = await prepareClaude(box, [], { thinkMs: 200 });
  await box.serve();
  const env = { ...box.env, CLAUDE_CODE_ENTRYPOINT: entrypoint };
  const claude = box.background("claude", [...ARGS.split(" "), "--permission-mode", "default"], {
    cwd,
    env,
    stdio: "pipe",
  });
  const heard = [];
  createInterface({ input: claude.stdout }).on("line", (line) => heard.push(JSON.parse(line)));
  const send = (message) => claude.stdin.write(`${JSON.stringify(message)}\n`);
  const expectHeard = (fields) => eventually(() => expect(heard).toContainEqual(expect.objectContaining(fields)));

  async function ask(command) {
    heard.length = 0;
    send({ type: "user", message: { role: "user", content: `Run ${command}` } });
    const [row] = await box.expectRows([{ surface, requests: [{ summary: `Bash: ${command}`, answerable: true }] }]);
    await expectHeard({ type: "control_request" });
    const dialog = heard.find(({ type }) => type === "control_request");
    // An answer is confirmed from the transcript, which gets the call a moment later.
    const search = ["-rq", dialog.request.tool_use_id, join(box.home, ".claude/projects")];
    await eventually(async () => expect(await box.exec("grep", search)).toMatchObject({ code: 0 }));
    return { request: row.requests[0].id, dialog };
  }

  for (const decision of ["allow", "deny"]) {
    const { request, dialog } = await ask(`touch ${decision}`);
    expect(await box.ask("answer", { request, decision })).toEqual({ status: "sent", confirmed: true });
    await expectHeard({ type: "control_cancel_request", request_id: dialog.request_id });
    await box.expectRows([{ reason: "finished" }]);
  }

  const { request, dialog } = await ask("touch hosted");
  const response = { behavior: "allow", updatedInput: dialog.request.input };
  send({ type: "control_response", response: { subtype: "success", request_id: dialog.request_id, response } });
  const [{ id }] = await box.expectRows([{ reason: "finished", replyable: false }]);
  await expect(box.ask("answer", { request, decision: "deny" })).rejects.toMatchObject({ code: "too-late" });
  expect(readdirSync(cwd).sort()).toEqual(["allow", "hosted"]);
  expect(await shown(box, id)).toMatchObject({ mode: "default", cannotReply: expect.stringContaining("panel") });
});
