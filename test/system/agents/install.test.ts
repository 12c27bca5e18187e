import { mkdirSync, readdirSync, statSync } from "node:fs";
import { join, relative } from "node:path";
import { parse } from "jsonc-parser";
import { AGENTS } from "../../../companion/agents/index";
import { read, ROOT, sandbox, write } from "../../support/sandbox";

// Every agent in the list comes under these tests, by way of its plan.

/** The files that a release's setup left in an agent's config folder. Undefined if it did not know the agent. */
function writtenBy(release, agent) {
  const { files } = JSON.parse(read(join(ROOT, `test/fixtures/release-${release}/home.json`)));
  const [folder] = JSON.parse(files[".beckon/install.json"]).folders[agent] ?? [];
  if (!folder) return undefined;
  const inFolder = Object.entries(files).map(([file, text]) => [relative(folder, join("/home/user", file)), text]);
  return Object.fromEntries(inFolder.filter(([file]) => !file.startsWith("..")));
}

const USERS_HOOKS = '\uFEFF{\r\n\t"hooks": { "Stop": [{ "hooks": [{ "type": "command", "command": "say" }] }] }\r\n}';

describe.each(AGENTS)("$label", ({ name, install: { hooks, own } }) => {
  function configFolder(files = {}) {
    const box = sandbox();
    const folder = join(box.home, "config");
    mkdirSync(folder);
    for (const [file, text] of Object.entries(files)) write(join(folder, file), text);
    const entry = (path) => [path, statSync(join(folder, path)).isFile() ? read(join(folder, path)) : null];
    return {
      at: (path) => join(folder, path),
      /** The text of each file, and null for each folder. */
      contents: () => Object.fromEntries(readdirSync(folder, { recursive: true }).map(entry)),
      connect: () => box.beckon("connect", name, folder, "--yes"),
      uninstall: () => box.beckon("uninstall", "--yes"),
      /** Puts the folder on record, as an earlier setup did. */
      remember: () => write(box.paths.install, { version: 1, folders: { [name]: [folder] } }),
      status: async () => /hooks in ~\/config are (\w+)/.exec((await box.beckon("doctor")).stdout)[1],
    };
  }

  const ownFiles = (contents) =>
    Object.keys(contents).filter((path) => contents[path] && own?.roots.some((root) => path.startsWith(root)));

  test("is missing, then installed, is the same when installed again, and is uninstalled to the byte", async () => {
    const folder = configFolder({ [hooks?.file ?? "mine.json"]: USERS_HOOKS });
    const before = folder.contents();
    folder.remember();
    expect(await folder.status()).toBe("missing");
    expect((await folder.connect()).code).toBe(0);
    expect(await folder.status()).toBe("installed");
    const installed = folder.contents();
    expect((await folder.connect()).code).toBe(0);
    expect(folder.contents()).toEqual(installed);
    expect((await folder.uninstall()).code).toBe(0);
    expect(folder.contents()).toEqual(before);
  });

  test("is outdated when a part differs, is mended, and leaves an empty folder empty", async () => {
    const folder = configFolder();
    await folder.connect();
    const installed = folder.contents();
    if (hooks) {
      const settings = JSON.parse(installed[hooks.file]);
      delete settings.hooks[hooks.events.at(-1)];
      write(folder.at(hooks.file), `${JSON.stringify(settings, null, 2)}\n`);
    }
    for (const file of ownFiles(installed)) write(folder.at(file), `${installed[file]}\n`);
    expect(await folder.status()).toBe("outdated");
    await folder.connect();
    expect(folder.contents()).toEqual(installed);
    await folder.uninstall();
    expect(folder.contents()).toEqual({});
  });

  test("neither replaces nor removes a file of the user's that is in the way", async () => {
    const folder = configFolder();
    await folder.connect();
    const files = hooks ? [hooks.file] : ownFiles(folder.contents());
    await folder.uninstall();
    for (const file of files) write(folder.at(file), "mine");
    const { code, stdout } = await folder.connect();
    expect([code, stdout]).toEqual([1, expect.stringMatching(hooks ? "was left as it is" : "is not Beckon's")]);
    expect((await folder.uninstall()).code).toBe(0);
    expect(Object.values(folder.contents()).filter(Boolean)).toEqual(files.map(() => "mine"));
  });

  test("leaves the files that the user has put beside Beckon's", async () => {
    const folder = configFolder();
    await folder.connect();
    const installed = folder.contents();
    const copies = Object.keys(installed).flatMap((path) => (installed[path] ? `${path}.copy` : []));
    for (const copy of copies) write(folder.at(copy), installed[copy.replace(/\.copy$/, "")]);
    await folder.connect();
    await folder.uninstall();
    const left = folder.contents();
    expect(
      Object.keys(left)
        .filter((path) => left[path])
        .sort(),
    ).toEqual(copies.sort());
  });

  describe.each(["0.1.0", "0.2.0"])("as %s connected it", (release) => {
    const files = writtenBy(release, name);
    if (!files) return;

    test("is updated, with no file left over", async () => {
      const earlier = configFolder(files);
      const fresh = configFolder();
      for (const folder of [earlier, fresh]) expect((await folder.connect()).code).toBe(0);
      const hooksOf = (contents) =>
        hooks
          ? parse(contents[hooks.file]).hooks
          : ownFiles(contents)
              .sort()
              .map((file) => [file, contents[file]]);
      expect(hooksOf(earlier.contents())).toEqual(hooksOf(fresh.contents()));
    });

    test("is uninstalled, even with the backups gone", async () => {
      const folder = configFolder(files);
      folder.remember();
      expect((await folder.uninstall()).code).toBe(0);
      expect(JSON.stringify(folder.contents())).not.toMatch(/beckon/i);
    });
  });
});
