import { once } from "node:events";
import { createServer } from "node:net";
import { open, outcomes, propsOf } from "../../support/raycast";
import { launchCommand, open as openTarget } from "../../support/raycast-api";
import { BASH, BECKON, eventually, onCleanup, sandbox, write } from "../../support/sandbox";

const rowsOf = (view) => propsOf(view.root, "List.Item");

test("a broken settings file is opened from the list", async () => {
  const box = sandbox();
  write(box.paths.config, "{");
  await box.serve();
  const list = await open("show-waiting-agents", box);
  await list.choose("Open Settings File");
  expect(openTarget.mock.calls).toEqual([[box.paths.config]]);
});

test("a taken port gets a command in a terminal, and the settings in Raycast", async () => {
  const box = sandbox();
  const taken = createServer().listen(0, "127.0.0.1");
  await once(taken, "listening");
  onCleanup(() => taken.close());
  write(box.paths.config, { port: taken.address().port });
  await box.serve();
  await eventually(async () =>
    expect((await box.beckon("list")).stdout).toContain("Choose another port. Set it with `beckon config set port"),
  );

  const list = await open("show-waiting-agents", box);
  const [{ title, subtitle }] = rowsOf(list);
  expect(subtitle).toBe("Choose another port. Change the settings in Manage Beckon.");
  await list.choose("Manage Beckon");
  expect(launchCommand.mock.calls).toMatchObject([[{ name: "manage-beckon" }]]);

  const manage = await open("manage-beckon", box);
  await manage.select(title);
  await manage.choose("Open Settings File");
  expect(openTarget.mock.calls).toEqual([[box.paths.config]]);
});

test("a session that has ended meanwhile is offered for resuming", async () => {
  const box = sandbox();
  await box.serve();
  const agent = box.agent("a");
  await agent.hook("PermissionRequest", BASH);
  const list = await open("show-waiting-agents", box);
  const mute = await list.action("Until Next Prompt");
  await agent.hook("SessionEnd");
  await box.expectRows([]);
  await mute.onAction();
  expect(outcomes()).toMatchObject([
    { title: expect.stringContaining("has ended"), primaryAction: { title: "Open in Terminal" } },
  ]);
});

test("a refusal from another machine leads to its session, and not to one of the same id here", async () => {
  const box = sandbox();
  const far = sandbox();
  await box.serve();
  const relay = ["env", ...Object.entries(far.env).map((pair) => pair.join("=")), BECKON, "relay"];
  await box.beckon("remote", "add", "far", "--", ...relay);
  for (const machine of [box, far]) await machine.agent("a").hook("PermissionRequest", BASH);
  await box.expectRows([{ id: "claude:a" }, { id: "far::claude:a" }]);
  await expect(box.ask("reply", { session: "far::claude:a", text: "Go on" })).rejects.toMatchObject({
    code: "refused",
    remedy: { action: { name: "focus", session: "far::claude:a" } },
  });
  expect((await box.beckon("reply", "far::claude:a", "Go on")).stderr).toContain("`beckon focus far::claude:a`");
});
