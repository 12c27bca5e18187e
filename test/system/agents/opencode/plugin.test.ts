import { existsSync } from "node:fs";
import { join } from "node:path";
import { parse } from "jsonc-parser";
import { end, eventually, read, sandbox, write } from "../../../support/sandbox";
import { installed } from "./hosts";

test("the plugin reports a turn, catches up a companion that starts later, and survives without one", async () => {
  const { box, file, start } = await installed();
  expect(read(file)).not.toContain(box.root);
  const { child: host, emit } = start("version1");

  let companion = await box.serve();
  emit("session.updated", { info: { id: "a", title: "Fix the login test" } });
  emit("session.status", { status: { type: "busy" } });
  emit("permission.asked", { id: "1", permission: "bash", metadata: { command: "npm test" } });
  const waiting = { state: "waiting", title: "Fix the login test", cwd: "/srv/shop", requests: [{}] };
  const [{ since }] = await box.expectRows([{ ...waiting, requests: [{ summary: "bash: npm test" }] }]);

  await end(companion);
  companion = await box.serve();
  emit("session.status", { status: { type: "busy" } });
  await eventually(async () => expect((await box.ask("explain", { session: "a" })).evidence.length).toBeGreaterThan(3));
  await box.expectRows([{ ...waiting, since }]);

  await end(companion);
  emit("permission.replied", { requestID: "1", reply: "once" });
  await box.serve();
  await box.expectRows([{ state: "running", requests: [] }]);

  emit("message.part.updated", { part: { sessionID: "a", type: "text", text: "It passes.", time: { end: 1 } } });
  emit("session.status", { status: { type: "idle" } });
  await box.expectRows([
    { reason: "finished", reply: "It passes.", resumeCommand: "cd /srv/shop && opencode --session a" },
  ]);
  await end(host);
  await box.expectRows([]);
});

test("the plugin makes the call that answers, and a denial is withheld while it would take others with it", async () => {
  const { box, start } = await installed();
  await box.serve();
  const { emit, calls } = start("version1");
  for (const id of ["p1", "p2"]) emit("permission.asked", { id, permission: "bash" });
  const [{ requests }] = await box.expectRows([{ requests: [{ answerable: true }, { answerable: true }] }]);
  expect((await box.beckon("answer", requests[0].id, "deny")).code).toBe(1);
  await box.beckon("answer", requests[1].id, "allow");
  await eventually(() => expect(calls()).toBe('/permission/p2/reply {"reply":"once"}\n'));
  await box.beckon("answer", requests[0].id, "deny", "--message", "No");
  await eventually(() => expect(calls()).toContain('/permission/p1/reply {"reply":"reject","message":"No"}\n'));
});

test("an answer that the terminal's approval has overtaken says so", async () => {
  const { box, start } = await installed();
  await box.serve();
  // The hook that tells of the approval is lost, so that Beckon is sure to hear of it too late.
  box.preload(`const http = require("http"), { request } = http;
    http.request = (options) => {
      if (!options.path.includes("/request-closed")) return request(options);
      require("fs").writeFileSync(process.env.HOME + "/approved", "");
      throw new Error("Lost");
    };
    require("module").syncBuiltinESMExports();`);
  const { emit, calls } = start("version1");
  emit("permission.asked", { id: "p1", permission: "bash" });
  const [{ id }] = await box.expectRows([{ requests: [{ answerable: true }] }]);
  emit("permission.replied", { requestID: "p1", reply: "once" });
  await eventually(() => read(join(box.home, "approved")));
  expect(await box.beckon("answer", id, "deny")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("it was approved in its terminal first"),
  });
  expect(calls()).toBe("");
});

test.each([
  ["none", undefined],
  ["no list", '{\n  "theme": "nord"\n}\n'],
  ["a list, a comment and trailing commas", '{\n  // mine\n  "plugin": [\n    "a",\n    ["b", {}],\n  ],\n}\n'],
])("setup names the terminal's plugin in a tui.json with %s, and uninstall restores that", async (_, before) => {
  const box = sandbox();
  const [file, copy] = ["tui.json", "cli.json"].map((name) => join(box.home, ".config/opencode", name));
  write(copy, { plugins: ["mine", "./plugins/beckon/tui.js"] });
  if (before) write(file, before);
  for (let i = 0; i < 2; i++) await box.beckon("setup", "--yes", "--no-service");
  const errors = [];
  const { plugin } = parse(read(file), errors, { allowTrailingComma: true });
  expect([errors, plugin.filter((name) => /beckon/.test(name))]).toEqual([[], ["./plugins/beckon/tui.js"]]);
  await box.beckon("uninstall", "--yes");
  expect(existsSync(file) ? read(file) : undefined).toBe(before);
  expect(JSON.parse(read(copy))).toEqual({ plugins: ["mine"] });
});
