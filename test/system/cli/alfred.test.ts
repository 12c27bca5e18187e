import { readFileSync, renameSync } from "node:fs";
import { join } from "node:path";
import { strFromU8, unzipSync } from "fflate";
import plist from "plist";
import { describeWith } from "../../support/needs";
import { BASH, ROOT, sandbox } from "../../support/sandbox";
import { tmuxServer } from "../../support/tmux";

const files = unzipSync(readFileSync(join(ROOT, "dist/Beckon.alfredworkflow")));
const { objects, connections, variables } = plist.parse(strFromU8(files["info.plist"]));
const ofType = (type) => objects.find((object) => object.type === `alfred.workflow.${type}`);
const after = ({ uid }, modifiers = 0) =>
  objects.find((object) => object.uid === connections[uid].find((link) => link.modifiers === modifiers).destinationuid);

/** As Alfred runs a script: in Bash, with its input as an argument, and only the system's PATH. */
async function run(box, { config }, input = "") {
  const env = { ...variables, PATH: "/usr/bin:/bin" };
  const { code, stdout } = await box.exec("bash", ["-c", config.script, "script", input], { env });
  expect(code).toBe(0);
  return stdout;
}

const filter = ofType("input.scriptfilter");
const list = async (box) => JSON.parse(await run(box, filter));

test("the list says what is missing, and is never blank", async () => {
  const box = sandbox();
  expect((await list(box)).items).toMatchObject([{ title: "Beckon is not installed", valid: false }]);
  await box.beckon("setup", "--yes", "--no-service");
  renameSync(box.paths.app, `${box.paths.app}.moved`);
  expect((await list(box)).items).toMatchObject([{ title: "Beckon could not start", valid: false }]);
  renameSync(`${box.paths.app}.moved`, box.paths.app);
  expect(await list(box)).toMatchObject({ rerun: 1, items: [{ title: "Beckon is not running.", valid: false }] });
  await box.serve();
  expect((await list(box)).items).toMatchObject([{ title: "No sessions", valid: false }]);
  expect(await run(box, after(ofType("trigger.hotkey")))).toBe("Nobody is waiting.\n");
});

describeWith(["tmux"], "the workflow", () => {
  test("lists waits first, and both its keyword and its hotkey jump", async () => {
    const box = sandbox();
    await box.beckon("setup", "--yes", "--no-service");
    await box.serve();
    const server = tmuxServer(box);
    const [one, two] = [
      await server.pane(["new-session", "-s", "one"]),
      await server.pane(["new-session", "-s", "two"]),
    ];
    const client = await server.attach("two");
    await box.agent("a", one).hook("UserPromptSubmit", { prompt: '"$(id)"' });
    await box.agent("b", two).hook("PermissionRequest", BASH);
    await box.expectRows([{}, {}]);

    const { items, ...options } = await list(box);
    expect([filter.config.keyword, options]).toEqual(["beckon", { rerun: 1, skipknowledge: true }]);
    expect(items).toMatchObject([
      { title: "Waiting: shop", subtitle: expect.stringMatching(/s · shop · Needs permission: Bash: npm test$/) },
      { title: 'Running: "$(id)"' },
    ]);
    expect(await run(box, after(filter), items[1].arg)).toBe("");
    expect(await client.view()).toBe(`one ${one.id}`);
    expect(await run(box, after(ofType("trigger.hotkey")))).toBe("");
    expect(await client.view()).toBe(`two ${two.id}`);

    const open = after(filter, 2 ** 20);
    expect(await run(box, open, "$(gone)")).toMatch(/^There is no session "\$\(gone\)"/);
    expect(after(open)).toBe(ofType("output.notification"));
  });
});
