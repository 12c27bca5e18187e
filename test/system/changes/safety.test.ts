import { existsSync } from "node:fs";
import { join } from "node:path";
import { LIMITS } from "../../../companion/changes/limits";
import { onCleanup } from "../../support/sandbox";
import { COMMITTED, project, summary } from "./rig";

function limit(limits) {
  const usual = { ...LIMITS };
  Object.assign(LIMITS, limits);
  onCleanup(() => Object.assign(LIMITS, usual));
}

const NAME_PROGRAMS = String.raw`printf '#!/bin/sh\necho "$0" >>"%s/ran"; cat\n' "$HOME" >"$HOME/spy"; chmod +x "$HOME/spy"
for name in core.fsmonitor core.pager diff.external diff.x.command diff.x.textconv filter.x=y.clean filter.x=y.smudge gpg.program
do git config "$name" "$HOME/spy"; done
git config filter.x=y.required true; git config filter.p.process "$HOME/spy"; git config log.showSignature true
hooks=$(git rev-parse --git-path hooks); cp "$HOME/spy" "$hooks/post-index-change"
printf 'a filter=x=y\nb filter=p\nc diff=x\n' >.gitattributes`;

test("nothing is written, and no program that a repository or its submodule names is run", async () => {
  const { root, sh, start, end, read } = project(`git init -q ../lib; (cd ../lib; ${COMMITTED})
    ${COMMITTED}; git submodule -q add ../lib lib; seq 3 >c; git add .; git commit -qm c
    (${NAME_PROGRAMS}); (cd lib; ${NAME_PROGRAMS.replaceAll("x=y", "inner")}); touch -t 202001010000 a b lib/a lib/b`);
  const everything = () => sh("ls -lRAi ..; find .. -newer ../spy; find .. -type f -exec cksum {} +");
  const atStart = everything();
  await start();
  expect(everything()).toBe(atStart);
  sh("echo x >>a; echo x >>c");
  const atEnd = everything();
  expect(summary(await end())).toEqual(["modified a filtered", "modified c +1 -0"]);
  await read("unknown");
  expect(everything()).toBe(atEnd);
  expect(existsSync(join(root, "ran"))).toBe(false);
  sh("rm -f b lib/b; git -c core.fsmonitor= status");
  expect(existsSync(join(root, "ran"))).toBe(true);
});

test("a filter that the task itself sets up is not run", async () => {
  const { root, sh, start, end } = project(COMMITTED);
  await start();
  sh(`${NAME_PROGRAMS}; touch -t 202001010000 a`);
  await end();
  expect(existsSync(join(root, "ran"))).toBe(false);
});

test("a lock that git holds is no obstacle", async () => {
  expect(summary(await project(`${COMMITTED}; : >.git/index.lock`).task("echo x >>a"))).toEqual(["modified a +1 -0"]);
});

test("a partial clone fetches nothing", async () => {
  const { sh, read } =
    project(`git init -q ../origin; (cd ../origin; ${COMMITTED}; git config uploadpack.allowFilter true)
    git clone -q --filter=blob:none --no-checkout "file://$HOME/origin" .; echo x >a`);
  const objects = sh("find .git -type f");
  expect(summary(await read())).toEqual(["modified a unread", "deleted b unread"]);
  expect(sh("find .git -type f")).toBe(objects);
});

test("a checkout that hangs costs its own diff alone", async () => {
  const hung = project(`${COMMITTED}; rm .git/index; mkfifo .git/index`);
  const { changes, task } = project();
  const sessions = ["1", "2", "3", "4", "5"];
  for (const session of sessions) changes.taskStarted(session, hung.top);
  expect(summary(await task("echo x >>a"))).toEqual(["modified a +1 -0"]);
  limit({ answerMs: 300 });
  await expect(hung.read()).rejects.toThrow("does not respond");
  hung.sh("exec 3<>.git/index; rm .git/index");
});

test("a broken repository gives git's reason", async () => {
  await expect(project(`${COMMITTED}; echo x >.git/index`).read()).rejects.toThrow(/git could not read .*index/);
});

describe("past the limit", () => {
  test("of a task's patches, files are still named and counted", async () => {
    limit({ patchBytes: 200 });
    const { task, figures } = project();
    expect(summary(await task("echo x >>a; seq 100 >c"))).toEqual(["modified a +1 -0", "added c too-large"]);
    expect(figures.get("s")).toEqual({ files: 2, added: 101, removed: 0 });
  });

  test("of a reading, an uncommitted file is named only if the task changed it", async () => {
    limit({ readingBytes: 10 });
    expect(summary(await project("git init -q; seq 9 >a; seq 9 >b").task("echo x >>a"))).toEqual([
      "modified a too-large",
    ]);
  });

  test("of all sessions, the oldest task's patches give way", async () => {
    limit({ keptBytes: 100 });
    const { sh, task, start, end, read } = project();
    await task("echo x >>a; git commit -qam x");
    await start("other");
    sh("echo x >>b");
    expect(summary(await end("other"))).toEqual(["modified b +1 -0"]);
    expect(summary(await read())).toEqual(["modified a too-large"]);
  });

  test("of time, a file that is hard to compare is named", async () => {
    limit({ patchMs: 3000 });
    const { sh, start, end } = project(`${COMMITTED}; seq 15000 >a`);
    await start();
    sh("seq 15000 | sort -r >a; echo x >>b");
    expect(summary(await end())).toEqual(["modified a too-large", "modified b +1 -0"]);
  });

  test("of files, the error says what to do", async () => {
    limit({ files: 2 });
    await expect(project().task("touch c d e")).rejects.toMatchObject({
      remedy: expect.stringContaining(".gitignore"),
    });
  });
});
