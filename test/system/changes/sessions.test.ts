import { join } from "node:path";
import { COMMITTED, edit, patchOf, project, SHELL, summary } from "./rig";

describe("with another session", () => {
  test("a file belongs to the session whose tools alone named it, if no command ran", async () => {
    const { root, sh, changes, start, end } = project(`${COMMITTED}; ln -s "$PWD" ../link`);
    await start();
    await start("other", join(root, "link"));
    sh("echo x >>a; echo x >>b; echo x >both; echo y >neither");
    changes.toolEnded("s", edit("a", "both"));
    changes.toolEnded("other", edit("b", "both"));
    changes.toolEnded("other", edit("a"), false);
    expect(summary(await end("other"))).toEqual(["modified b +1 -0", "added both +1 -0 shared", "added neither +1 -0"]);
    expect(summary(await end())).toEqual(["modified a +1 -0", "added both +1 -0 shared", "added neither +1 -0"]);
  });

  test("a file that one session named is shared in both diffs if the other ran a command", async () => {
    const { sh, changes, start, read, end } = project();
    await start();
    await start("other");
    sh("echo x >>a; echo y >>a; echo x >>b");
    changes.toolEnded("s", SHELL);
    changes.toolEnded("other", edit("a"));
    await read("other");
    expect(summary(await end())).toEqual(["modified a +2 -0 shared", "modified b +1 -0"]);
    expect(summary(await end("other"))).toEqual(["modified a +2 -0 shared", "modified b +1 -0 shared"]);
  });

  test("a command that was already running makes files shared", async () => {
    const { top, changes, task } = project();
    changes.taskFound("other", top);
    changes.toolStarted("other", SHELL);
    expect(summary(await task("echo x >>a"))).toEqual(["modified a +1 -0 shared"]);
  });

  test("an edit that is reported just after the end makes its file shared", async () => {
    const { sh, changes, start, read } = project();
    await start();
    await start("other");
    sh("echo x >>a");
    changes.taskEnded("s");
    changes.toolEnded("other", edit("a"));
    await read("other");
    expect(summary(await read())).toEqual(["modified a +1 -0 shared"]);
  });

  test("nothing is shared with one that had ended, or that is in a worktree of its own", async () => {
    const { top, sh, changes, start, end } = project(`${COMMITTED}; git worktree add -q tree`);
    await start("earlier");
    changes.toolEnded("earlier", SHELL);
    await end("earlier");
    await start("other", join(top, "tree"));
    await start();
    changes.toolEnded("other", SHELL);
    sh("echo x >>a; echo x >>tree/b");
    expect(summary(await end())).toEqual(["modified a +1 -0"]);
  });
});

describe("outside a repository", () => {
  test("the files that tools edited are shown, or named if they were not read in time", async () => {
    const { sh, changes, start, read, end } = project("seq 5 >a; seq 5 >b; seq 5 >c; cp -a . ../copy");
    await start();
    changes.toolStarted("s", { ...edit("a", "c"), kind: "read" });
    await read();
    sh("echo x >>a; echo x >>b; echo x >>c; mkdir d; echo x >d/new");
    changes.toolEnded("s", edit("a", "b", "d/new"));
    const diff = await end();
    expect(diff.basis).toBe("tool-calls");
    expect(summary(diff)).toEqual(["modified a +1 -0", "modified b unread", "added d/new +1 -0"]);
    expect(sh("cd ../copy; git apply; cat a d/new", patchOf(diff))).toBe(sh("cat a d/new"));
  });

  test("an edit that is reported just after the end counts", async () => {
    const { sh, changes, start, read } = project(":");
    await start();
    sh("echo x >a");
    changes.taskEnded("s");
    changes.toolEnded("s", edit("a"));
    expect(summary(await read())).toEqual(["added a +1 -0"]);
  });

  test("a task that was not seen to begin has no diff", async () => {
    await expect(project("seq 5 >a").read()).rejects.toMatchObject({
      code: "no-diff",
      message: expect.stringContaining("did not see"),
    });
  });
});
