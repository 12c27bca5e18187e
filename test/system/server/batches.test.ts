import { post } from "../../support/http";
import { BASH, sandbox } from "../../support/sandbox";

const postBatch = (box, body) => post({ socketPath: box.paths.socket }, "/hooks/claude", JSON.stringify(body));

test("each hook of a batch keeps its own time, and one that is refused does not lose the others", async () => {
  const box = sandbox();
  await box.serve();
  const at = Date.now() - 5000;
  const hooks = [
    { event: "PreToolUse", at, payload: "no session" },
    { event: "PreToolUse", at, payload: { session_id: "earlier", ...BASH } },
    { event: "PreToolUse", at: at + 3_600_000, payload: { session_id: "future", ...BASH } },
  ];
  expect(await postBatch(box, { env: {}, hooks })).toMatchObject({ status: 400 });
  const rows = await box.expectRows([{ state: "running" }, { state: "running" }]);
  const since = Object.fromEntries(rows.map((row) => [row.agentSessionId, row.since]));
  expect(since.earlier).toBe(at);
  expect(since.future).toBeLessThanOrEqual(Date.now());
  expect(await postBatch(box, { hooks: "none" })).toMatchObject({ status: 400, code: "bad-payload" });
});

test("a plugin's hook has its variables in the query, and may name the host as if to a proxy", async () => {
  const box = sandbox();
  await box.serve();
  const { pid } = box.agent("a");
  const url = `http://localhost/hook/claude/PreToolUse?CLAUDE_PID=${pid}&TMUX=`;
  await post({ socketPath: box.paths.socket }, url, JSON.stringify({ session_id: "a", ...BASH }));
  await box.expectRows([{ state: "running" }]);
  expect(await box.ask("explain", { session: "a" })).toMatchObject({ pid });
});
