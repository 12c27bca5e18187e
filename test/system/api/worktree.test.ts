import { existsSync, mkdirSync, readdirSync, rmSync, statSync, utimesSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../../support/needs";
import { end, read, sandbox, write, writeProfile } from "../../support/sandbox";

/** A repository with ignored files, and a session in a worktree that Beckon has made of it. */
async function worktree({ include = ".env\n", isLive = false, source = "main" } = {}) {
  const box = sandbox();
  const shop = join(box.home, "shop");
  const path = `${shop}.worktrees/fix`;
  for (const name of ["claude", "osascript", "x-terminal-emulator"]) box.standIn(name);
  writeProfile(box);
  async function git(folder, ...args) {
    const { code, stdout } = await box.exec("git", [
      "-c",
      "user.name=a",
      "-c",
      "user.email=a@b",
      "-C",
      folder,
      ...args,
    ]);
    expect(code).toBe(0);
    return stdout;
  }
  async function commit(folder, file, content = file) {
    write(join(folder, file), content);
    await git(folder, "add", ".");
    await git(folder, "commit", "-m", "Work");
  }
  write(join(shop, ".gitignore"), ".env*\n*.db\nnode_modules\nbuild/\ndata/\n");
  write(join(shop, ".worktreeinclude"), include);
  await git(shop, "init", "-b", source);
  await commit(shop, "a.txt");
  for (const file of [".env", ".env.prod", "api/.env", ":odd.db", "dev.db", "build/keys.json", "notes.txt"])
    write(join(shop, file), `the ${file}`, 0o600);

  const companion = await box.serve();
  await box.ask("new", { agent: "claude", folder: shop, worktree: "fix", where: "terminal" });
  const agent = box.agent("a", { cwd: path });
  await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
  await box.expectRows([{ id: agent.id }]);
  if (!isLive) {
    await agent.hook("SessionEnd");
    await box.expectRows([]);
  }
  const state = async () => (await box.ask("worktree", { session: agent.id })).worktree;
  const remove = () => box.ask("removeWorktree", { session: agent.id });
  return { box, shop, path, git, commit, companion, agent, state, remove };
}

describeWith(["git"], "a worktree that Beckon made", () => {
  test("gets the files that are both named and ignored, as private as they were", async () => {
    const { path } = await worktree({ include: "\uFEFF.env*\r\n# Not this\r\n!.env.prod\r\nnotes.txt\r\n:odd.db" });
    expect(readdirSync(path).sort().join(" ")).toBe(".env .git .gitignore .worktreeinclude :odd.db a.txt api");
    expect(read(join(path, "api/.env"))).toBe("the api/.env");
    expect(statSync(join(path, ".env")).mode & 0o777).toBe(0o600);
  });

  test("is kept while a session is in it, and after a restart goes with its branch and what tools make", async () => {
    const { box, shop, path, git, companion, agent, remove } = await worktree({ isLive: true });
    await expect(remove()).rejects.toThrow("A session is still open in it.");
    await agent.hook("SessionEnd");
    await box.expectRows([]);
    await end(companion, "SIGTERM");
    await box.serve();
    for (const file of ["node_modules/a/index.js", "build/out.js"]) write(join(path, file), "made");
    write(join(path, "dev.db"), "the dev.db");
    for (const file of [".venv/.gitignore", ".venv/bin/python"]) write(join(path, file), "*");
    mkdirSync(join(path, "data"));
    write(join(shop, ".env"), "changed since");

    expect((await box.beckon("worktree", "fix")).stdout).toContain("~/shop.worktrees/fix, on fix: clean, no commits.");
    const { stdout } = await box.beckon("worktree", "fix", "--remove");
    expect(stdout).toBe("Removed ~/shop.worktrees/fix, and its branch fix.\n");
    expect([await git(shop, "branch"), existsSync(`${shop}.worktrees`)]).toEqual(["* main\n", false]);
    expect(await box.ask("worktree", { session: agent.id })).toEqual({});
  });

  test("is kept while it has a file that is nowhere else", async () => {
    const { shop, path, git, commit, state, remove } = await worktree({ include: ".env\nbuild/" });
    await git(shop, "config", "status.showUntrackedFiles", "no");
    write(join(path, "new.txt"), "work");
    expect(await state()).toMatchObject({ isDirty: true, cannotRemove: expect.stringContaining("uncommitted") });
    await expect(remove()).rejects.toThrow("uncommitted");
    rmSync(join(path, "new.txt"));

    await commit(path, "src/target/index.ts");
    await git(path, "update-index", "--assume-unchanged", "a.txt");
    for (const file of [
      ".env",
      "build/keys.json",
      "data/deep/results.csv",
      "src/target/.env",
      "data/target",
      "a.txt",
    ]) {
      write(join(path, file), "work");
      await expect(remove()).rejects.toThrow(`${file} is new or changed`);
      expect(read(join(path, file))).toBe("work");
      rmSync(join(path, file));
    }
  });

  test("is ahead until it is merged, even once pushed, and its unmerged branch outlives it", async () => {
    const { shop, path, git, commit, state, remove } = await worktree();
    await commit(path, "b.txt");
    await git(shop, "update-ref", "refs/remotes/origin/fix", "fix");
    expect(await state()).toEqual({ path, branch: "fix", isDirty: false, ahead: 1, isMerged: false });
    await git(shop, "merge", "fix");
    expect(await state()).toMatchObject({ ahead: 0, isMerged: true });

    await git(path, "switch", "--detach");
    await commit(path, "c.txt");
    await expect(remove()).rejects.toThrow("commits that are on no branch");
    await git(path, "switch", "-C", "fix");
    expect(await remove()).toEqual({ path });
    expect(await git(shop, "show", "fix:c.txt")).toBe("c.txt");
  });

  test("is not merged by a push under another name, or by a branch that is made from it", async () => {
    const { shop, path, git, commit, state, remove } = await worktree();
    await commit(path, "b.txt");
    await git(shop, "update-ref", "refs/remotes/origin/fix-login", "fix");
    await git(shop, "switch", "-c", "second", "fix");
    await git(path, "switch", "--detach");
    expect(await state()).toEqual({ path, isDirty: false, ahead: 1, isMerged: false });
    await git(path, "switch", "fix");
    expect(await remove()).toEqual({ path });
  });

  test("is merged by its source's branch, that one's upstream, or the default branch", async () => {
    const { shop, path, git, commit, state } = await worktree({ source: "feature" });
    await git(shop, "remote", "add", "origin", shop);
    for (const name of ["wip", "trunk"]) await git(shop, "update-ref", `refs/remotes/origin/${name}`, "HEAD");
    await git(shop, "branch", "--set-upstream-to=origin/wip");
    await git(shop, "symbolic-ref", "refs/remotes/origin/HEAD", "refs/remotes/origin/trunk");
    for (const target of ["heads/feature", "remotes/origin/wip", "remotes/origin/trunk", "heads/trunk"]) {
      await commit(path, "b.txt", target);
      await git(shop, "update-ref", `refs/${target}`, "fix");
      expect(await state()).toMatchObject({ ahead: 0, isMerged: true });
    }
  });

  test("is merged after a squash, but not with a later change, however small", async () => {
    const { shop, path, git, commit, state, remove } = await worktree();
    await commit(path, "b.txt");
    await commit(path, "c.txt");
    await git(shop, "merge", "--squash", "fix");
    await commit(shop, "d.txt");
    await commit(shop, "b.txt", "changed after the merge");
    await commit(path, "c.txt", " c.txt");
    expect(await state()).toMatchObject({ ahead: 3, isMerged: false });
    await git(path, "reset", "--hard", "HEAD~");
    expect(await remove()).toEqual({ path, deletedBranch: "fix" });
  });

  test("is read with no write to the index and no program of the repository's", async () => {
    const { box, shop, path, git, companion, state } = await worktree();
    // The next companion has no diff of the task to work out, so only this reading runs git.
    await end(companion, "SIGTERM");
    await box.serve();
    const calls = box.standIn("spy", "cat");
    for (const name of ["core.fsmonitor", "filter.spy.clean"]) await git(shop, "config", name, join(box.bin, "spy"));
    write(join(shop, ".git/info/attributes"), "* filter=spy");
    write(join(path, "a.txt"), "a.txt");
    const indexTime = () => statSync(join(shop, ".git/worktrees/fix/index")).mtimeMs;
    const before = indexTime();
    expect(await state()).toMatchObject({ isDirty: false });
    expect([calls(), indexTime()]).toEqual([[], before]);
  });

  test("with a required filter on the user's PATH is read without it, and removed only when it is clean", async () => {
    const { box, shop, path, git, commit, state, remove } = await worktree();
    box.standIn("shout", "tr a-z A-Z");
    await git(shop, "config", "filter.shout.clean", "shout");
    await git(shop, "config", "filter.shout.required", "true");
    write(join(shop, ".git/info/attributes"), "big filter=shout");
    await commit(path, "big", "one");
    expect(await git(path, "show", "HEAD:big")).toBe("ONE");

    write(join(path, "big"), "two");
    expect(await state()).toMatchObject({ isDirty: true });
    await expect(remove()).rejects.toThrow("uncommitted");
    write(join(path, "big"), "one");
    utimesSync(join(path, "big"), 1, 1);
    expect(await remove()).toEqual({ path });
  });

  test("is not mistaken for one that the user has made in its place", async () => {
    const { shop, path, git, state, remove } = await worktree();
    await git(shop, "worktree", "remove", path);
    await git(shop, "worktree", "add", path, "fix");
    expect(await state()).toBeUndefined();
    await expect(remove()).rejects.toThrow("no worktree that Beckon made");
  });
});
