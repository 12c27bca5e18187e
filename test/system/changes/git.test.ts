import { join } from "node:path";
import { eventually, onCleanup } from "../../support/sandbox";
import { COMMITTED, edit, letFilesAge, patchOf, project, SHELL, summary } from "./rig";

const after = (script) => `${COMMITTED}; ${script}`;
const BRANCH = after(
  "git checkout -qb other; echo x >>b; echo x >c; git add .; git commit -qm other; git checkout -q main",
);
const SUBMODULE = `git init -q ../lib; (cd ../lib; seq 5 >l; git add .; git commit -qm l); ${after("git submodule -q add ../lib lib; git commit -qm lib")}`;
const CRLF = String.raw`git init -q; git config core.autocrlf true; printf '1\r\n2\r\n3\r\n' >a; git add .; git commit -qm first`;
const ODD_NAMES = String.raw`for name in 'a b' 'tr ' '"q"' 'b\s' -n '*' 'é日' "$(printf 'l\nf\tt')"; do echo x >>"./$name"; done`;
const TREE =
  "find . -name .git -prune -o -type l -exec readlink {} \\; -o -type f -exec cksum {} \\; -perm -100 -print | sort";

test.each([
  [
    "shell writes",
    COMMITTED,
    "echo x >>a; rm b; mkdir d; echo x >d/c",
    ["modified a +1 -0", "deleted b +0 -30", "added d/c +1 -0"],
  ],
  [
    "commits",
    COMMITTED,
    "echo x >>a; git commit -qam x; echo y >>a; echo y >>b; git commit -qm y b",
    ["modified a +2 -0", "modified b +1 -0"],
  ],
  ["an amended commit", COMMITTED, "echo x >>a; git commit -qa --amend -m x", ["modified a +1 -0"]],
  ["a commit on a new branch", COMMITTED, "git checkout -qb fix; echo x >>a; git commit -qam x", ["modified a +1 -0"]],
  [
    "a commit with no reflog",
    after("git config core.logAllRefUpdates false; rm -r .git/logs"),
    "echo x >>a; git commit -qam x",
    ["modified a +1 -0"],
  ],
  [
    "more edits to uncommitted files",
    after("echo u >>a; echo u >>b; seq 5 >c; seq 5 >d"),
    "echo x >>a; echo x >>c",
    ["modified a +1 -0", "modified c +1 -0"],
  ],
  [
    "a commit of the user's edits too",
    after("echo u >>a; echo u >c; rm b"),
    "echo x >>a; git add .; git commit -qm x",
    ["modified a +1 -0"],
  ],
  [
    "the user's edits, thrown away",
    after("echo u >>a; echo u >c"),
    "git checkout -q a; rm c",
    ["modified a +0 -1", "deleted c +0 -1"],
  ],
  ["a stash that is popped", after("echo u >>a"), "git stash -q; echo x >>b; git stash pop -q", ["modified b +1 -0"]],
  [
    "a commit that is undone softly",
    after("echo u >>a; git commit -qam u"),
    "git reset -q --soft HEAD~; echo x >>b",
    ["modified b +1 -0"],
  ],
  [
    "no commit",
    "git init -q; seq 3 >a; seq 3 >b; git add a",
    "echo x >>a; echo x >c",
    ["modified a +1 -0", "added c +1 -0"],
  ],
  ["the first commit", "git init -q; seq 3 >a", "echo x >c; git add .; git commit -qm x", ["added c +1 -0"]],
  [
    "the first commit, in SHA-256",
    "git init -q --object-format=sha256",
    "echo x >c; git add .; git commit -qm x",
    ["added c +1 -0"],
  ],
  ["a rename", COMMITTED, "mkdir d; mv a 'd/a 2'", ["renamed a d/a 2 +0 -0"]],
  [
    "modes and empty files",
    COMMITTED,
    "chmod +x a; : >'c d'; : >b",
    ["modified a +0 -0", "modified b +0 -30", "added c d +0 -0"],
  ],
  ["a last line with no end", COMMITTED, "printf x >>a", ["modified a +1 -0"]],
  [
    "links",
    after("ln -s a l; git add l; git commit -qm l"),
    "ln -sf b l; ln -sf /nowhere a",
    ["modified a +1 -20", "modified l +1 -1"],
  ],
  ["a file that becomes a folder", COMMITTED, "rm a; mkdir a; echo x >a/c", ["deleted a +0 -20", "added a/c +1 -0"]],
  [
    "a file that is no longer tracked",
    COMMITTED,
    "git rm -q --cached a b; echo b >.gitignore",
    ["added .gitignore +1 -0"],
  ],
  [
    "what stops or starts being ignored",
    after("echo c >.gitignore; echo u >c; echo u >d"),
    "echo d >.gitignore",
    ["modified .gitignore +1 -1"],
  ],
  ["CRLF that git converts", CRLF, String.raw`printf 'x\r\n' >>a`, ["modified a +1 -0"]],
  [
    "more CRLF in an uncommitted file",
    String.raw`${CRLF}; printf 'u\r\n' >>a`,
    String.raw`printf 'x\r\n' >>a`,
    ["modified a +1 -0"],
  ],
  [
    "line ends that git does not convert",
    COMMITTED,
    String.raw`seq 20 | awk '{ printf "%s\r\n", $0 }' >a`,
    ["modified a +20 -20"],
  ],
  ["a whole rewrite", after("seq 400 >a"), "seq 1001 1400 >a", ["modified a +400 -400"]],
  [
    "odd names",
    COMMITTED,
    ODD_NAMES,
    ['"q"', "*", "-n", "a b", "b\\s", "l\nf\tt", "tr ", "é日"].map((name) => `added ${name} +1 -0`),
  ],
  [
    "edits in a submodule",
    `${SUBMODULE}; echo u >>lib/l`,
    "echo x >>lib/l; echo x >lib/m",
    ["modified lib/l +1 -0", "added lib/m +1 -0"],
  ],
])(
  "%s: git applies the patch to the folder as it was, and gets the folder as it is",
  async (_, before, work, expected) => {
    const { sh, task } = project(`${before}; cp -a . ../copy`);
    const diff = await task(work);
    expect(summary(diff)).toEqual(expected);
    expect(diff).toMatchObject({ basis: "task", hasSwitched: false });
    expect(sh(`cd ../copy; git apply; ${TREE}`, patchOf(diff))).toBe(sh(TREE));
  },
);

test.each([
  ["a switch", "git checkout -q other; echo x >>b", ["modified b +1 -0"]],
  ["a commit, then a rebase", "echo x >>a; git commit -qam x; git rebase -q other", ["modified a +1 -0"]],
  [
    "a commit on a branch that is left",
    "git checkout -q other; echo x >>c; git commit -qam x; git checkout -q main",
    ["modified c +1 -0"],
  ],
  [
    "edits on both sides of a merge",
    "seq 2 30 >b; git commit -qam x; git merge -q other; echo y >>b",
    ["modified b +2 -1 uncertain"],
  ],
])("%s: another branch's work is not taken for the task's", async (_, work, expected) => {
  const diff = await project(BRANCH).task(work);
  expect(summary(diff)).toEqual(expected);
  expect(diff.hasSwitched).toBe(true);
});

test.each([
  ["binary", COMMITTED, String.raw`printf '\0' >>a; printf '\351' >c`, ["modified a binary", "added c binary"]],
  [
    "huge",
    after("seq 200000 >c; git add c; git commit -qm c; seq 200000 >d; seq 200000 >e"),
    "echo x >>c; echo x >>d",
    ["modified c too-large", "modified d too-large"],
  ],
  ["long", COMMITTED, "seq 20001 >c; seq 20000 >d", ["added c too-large", "added d +20000 -0"]],
  ["a repository", after("git init -q old"), "git init -q new", ["added new repository"]],
  [
    "a submodule's commit",
    SUBMODULE,
    "cd lib; echo x >>l; git commit -qam x",
    ["modified lib repository", "modified lib/l +1 -0"],
  ],
  ["a pipe", COMMITTED, "rm a; mkfifo a", ["modified a unread"]],
])("%s is named, not shown", async (_, before, work, expected) => {
  expect(summary(await project(before).task(work))).toEqual(expected);
});

test.each([
  [
    "a merge with conflicts",
    "echo y >>b; git commit -qam y; git merge -q other || :; git commit -qam merge",
    ["modified b +5 -0 uncertain", "added c +1 -0 uncertain"],
  ],
  [
    "a rebase with conflicts",
    "echo y >>b; git commit -qam y; git rebase -q other || :; seq 31 >b; echo x >>a; git add .; GIT_EDITOR=: git rebase --continue",
    ["modified a +1 -0 uncertain", "modified b +1 -0 uncertain"],
  ],
  [
    "a reflog that has lost the start",
    "git reflog expire --expire=all --all; git checkout -q other",
    ["modified b +1 -0 uncertain", "added c +1 -0 uncertain"],
  ],
])("after %s, another branch's work cannot be left out, and is marked", async (_, work, expected) => {
  expect(summary(await project(BRANCH).task(work))).toEqual(expected);
});

test("a mode that git is told to ignore is no change", async () => {
  const diff = await project(after("git config core.fileMode false")).task("chmod +x a; echo x >>a");
  expect(patchOf(diff)).toBe("diff --git a/a b/a\n--- a/a\n+++ b/a\n@@ -18,3 +18,4 @@\n 18\n 19\n 20\n+x\n");
});

test("a session in a subfolder of a linked worktree, reached by a link, has that worktree's changes", async () => {
  const { root, sh, start, end } = project(after("git worktree add -q ../tree; mkdir ../tree/d; ln -s tree/d ../link"));
  await start("s", join(root, "link"));
  sh("echo u >>b; cd ../tree; echo x >>a; git commit -qam x; echo x >d/c");
  const diff = await end();
  expect(summary(diff)).toEqual(["modified a +1 -0", "added d/c +1 -0"]);
  expect(diff.root).toBe(join(root, "tree"));
});

test("the figures follow a running task, stay when it has ended, and go with the next", async () => {
  const { top, sh, changes, figures, start, end, read } = project();
  await start();
  sh("echo x >>a");
  changes.toolEnded("s", SHELL);
  await eventually(() => expect(figures.get("s")).toEqual({ files: 1, added: 1, removed: 0 }));
  sh("rm b");
  const diff = await end();
  sh("echo u >>a; echo u >c");
  expect(await read()).toEqual(diff);
  expect(figures.get("s")).toEqual({ files: 2, added: 1, removed: 30 });
  changes.taskStarted("s", top);
  expect(figures.get("s")).toBeUndefined();
});

test("the figures are read ever more rarely while commands change nothing, until an edit", async () => {
  const { top, sh, changes, figures, start, read } = project();
  await start();
  const timers = jest.spyOn(globalThis, "setTimeout");
  onCleanup(() => timers.mockRestore());
  /** Reports a tool's end, and runs the refresh that it sets without waiting for that. Resolves with its delay. */
  async function refreshAfter(tool) {
    timers.mockClear();
    changes.toolEnded("s", tool);
    const [refresh, delay] = timers.mock.calls.at(-1);
    refresh();
    await read();
    return delay;
  }
  for (let command = 0; command < 3; command++) await refreshAfter(SHELL);
  expect(await refreshAfter(SHELL)).toBe(60_000);
  changes.toolEnded("s", SHELL);
  sh("echo x >>a");
  expect(await refreshAfter(edit(join(top, "a")))).toBeLessThan(60_000);
  expect(figures.get("s")).toEqual({ files: 1, added: 1, removed: 0 });
});

test("edits to files that git does not see are named apart", async () => {
  const { root, top, sh, changes, start, end } = project(after("echo .env >.gitignore"));
  await start();
  sh("echo x >.env; echo x >../plan");
  changes.toolEnded("s", edit(".env", "../plan"));
  expect(await end()).toMatchObject({ files: [], elsewhere: [join(top, ".env"), join(root, "plan")] });
});

test("edits in a nested repository are named apart, and those in a submodule are not", async () => {
  const { top, sh, changes, start, end } = project(`${SUBMODULE}; git init -q old`);
  await start();
  sh("git worktree add -q .claude/worktrees/x; echo x >>.claude/worktrees/x/a; echo x >old/f");
  sh("cd lib; echo x >>l; git commit -qam x");
  changes.toolEnded("s", edit(".claude/worktrees/x/a", "old/f", "lib/l"));
  expect((await end()).elsewhere).toEqual([join(top, ".claude/worktrees/x/a"), join(top, "old/f")]);
});

describe("a change that beats the reading", () => {
  test("of the start is marked", async () => {
    const { top, sh, changes, end } = project(after("echo u >>a; mkdir d; echo u >d/c"));
    await letFilesAge();
    changes.taskStarted("s", top);
    sh("echo x >>a; rm b");
    expect(summary(await end())).toEqual(["modified a +2 -0 uncertain", "deleted b +0 -30 uncertain"]);
  });

  test("of the start with a commit leaves the start unknown", async () => {
    const { top, sh, changes, end } = project();
    changes.taskStarted("s", top, Date.now());
    sh("echo x >>a; git commit -qam x");
    expect((await end()).basis).toBe("uncommitted");
  });

  test("of the end is marked", async () => {
    const { sh, changes, start, read } = project();
    await start();
    sh("echo x >>a");
    changes.taskEnded("s");
    sh("sleep 0.05; echo u >>b");
    expect(summary(await read())).toEqual(["modified a +1 -0", "modified b +1 -0 uncertain"]);
  });
});

test.each([false, true])(
  "with no starting point, the uncommitted changes stand in (task found: %s)",
  async (isFound) => {
    const { top, changes, figures, end } = project(after("echo u >>a; echo u >c"));
    if (isFound) changes.taskFound("s", top);
    const diff = await end();
    expect(summary(diff)).toEqual(["modified a +1 -0", "added c +1 -0"]);
    expect(diff.basis).toBe("uncommitted");
    expect(figures.size).toBe(0);
  },
);
