import { writeFileSync } from "node:fs";
import { withMod } from "../../support/mod";
import { end, eventually, read, sandbox } from "../../support/sandbox";

test("a wrong value is named by doctor, and can be set right", async () => {
  const box = sandbox({ config: { port: 80, alerts: false } });
  expect((await box.beckon("doctor")).stdout).toContain("port must be a port");
  expect(await box.beckon("config", "set", "port", "4000")).toMatchObject({ code: 0 });
  expect(await box.beckon("config", "set", "alerts.sound", "false")).toMatchObject({
    code: 1,
    stderr: expect.stringContaining("alerts must be an object"),
  });
  expect(JSON.parse(read(box.paths.config))).toEqual({ version: 1, port: 4000, alerts: false });
});

test("a companion that starts on such a file takes replies only once it is mended", async () => {
  const box = sandbox();
  const companion = await box.serve();
  const { id } = await withMod(box);
  await end(companion);
  writeFileSync(box.paths.config, "{");
  await box.serve();
  await expect(box.ask("reply", { session: id, text: "Go" })).rejects.toThrow("Replying is turned off");
  writeFileSync(box.paths.config, "{}");
  await box.expectRows([{ replyable: true }]);
  expect((await box.snapshot()).problems).toEqual([]);
});

test("the companion applies a change at once, and keeps its other settings while the file is broken", async () => {
  const box = sandbox();
  await box.serve();
  const headless = (id) => box.agent(id, { env: { CLAUDE_CODE_ENTRYPOINT: "sdk-cli" } });
  await headless("hidden").hook("UserPromptSubmit");
  expect(await box.beckon("config", "set", "list.headless", "true")).toMatchObject({
    stdout: "list.headless = true\n",
  });
  const first = headless("first");
  await eventually(async () => {
    await first.hook("UserPromptSubmit");
    expect(await box.rows()).toMatchObject([{ id: first.id }]);
  });

  writeFileSync(box.paths.config, "{");
  await eventually(async () => expect((await box.snapshot()).problems).toMatchObject([{ code: "bad-config" }]));
  await headless("second").hook("UserPromptSubmit");
  await box.expectRows([{}, {}]);
  expect(read(box.paths.config)).toBe("{");
});
