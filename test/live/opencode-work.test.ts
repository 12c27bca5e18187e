// Seeing and steering OpenCode's work: on the macOS paths, in a terminal with no tmux.
import { rmSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { eventually, pretendMac, sandbox, write } from "../support/sandbox";
import { shown } from "./agent";
import { USAGE } from "./chat-api";
import { prepareOpenCode } from "./opencode";

jest.setTimeout(240_000);

const WORK = "echo more >>notes.txt; until [ -e ../released ]; do sleep 0.2; done; exit 3";

const VERSIONS = [
  { program: "opencode", nextMode: "Tab", steps: [showsWork, keepsTodos, steers, queues, sendsInstead, givesBack] },
  { program: "opencode2", nextMode: "BTab", steps: [showsWork, steers, queues, sendsInstead, givesBack] },
];

describeWith(["tmux", "script", "lsof", "git"], "the real OpenCode", () => {
  test.each(VERSIONS)("$program shows its work, and takes a text during a turn", async (version) => {
    const session = await startSession(version);
    for (const step of version.steps) await step(session);
  });
});

async function startSession({ program, nextMode }) {
  const box = sandbox();
  pretendMac(box);
  const { start, cwd, requests } = await prepareOpenCode(box, program);
  write(join(cwd, "work.sh"), WORK);
  await box.exec("git", ["init", "-q"], { cwd });
  await box.serve();
  const screen = await start();
  await screen.prompt("Hello");
  await screen.shows("Done.", 60_000);
  const [{ id }] = await box.expectRows([{ reason: "finished", replyable: true }]);
  const released = join(box.home, "released");

  async function reachDialog() {
    rmSync(released, { force: true });
    await screen.prompt("Run sh work.sh");
    await box.expectRows([{ requests: [{ answerable: true }] }]);
  }

  async function allow() {
    expect(await box.beckon("answer", id, "allow")).toMatchObject({ code: 0 });
    await box.expectRows([{ state: "running" }]);
  }

  return {
    box,
    id,
    screen,
    nextMode,
    reachDialog,
    allow,
    startWork: () => reachDialog().then(allow),
    release: () => write(released, ""),
    expectShown: (fields) => eventually(async () => expect(await shown(box, id)).toMatchObject(fields)),
    /** For each time that the model's last request has this text: the role of the message before it. */
    rolesBefore(text) {
      const { messages } = requests.at(-1);
      return messages.flatMap((each, i) => (JSON.stringify(each).includes(text) ? messages[i - 1].role : []));
    },
  };
}

async function showsWork({ box, id, startWork, release, expectShown }) {
  const costUsd = expect.closeTo(USAGE.prompt_tokens / 1e6, 1);
  await expectShown({ model: "scripted", mode: "build", costUsd, session: { contextPercent: 25 } });
  await startWork();
  const step = { kind: "execute", summary: expect.stringMatching(/: sh work.sh$/) };
  await expectShown({ said: "I will run it.", steps: [step] });
  release();
  await box.expectRows([{ reason: "finished", changes: { files: 1, added: 1, removed: 0 } }]);
  await expectShown({ steps: [{ ...step, ok: false }] });

  expect((await box.beckon("reply", id, "Write a.txt")).code).toBe(0);
  await expectShown({ session: { reason: "finished" }, steps: [{ kind: "edit", ok: true }] });
  expect((await box.beckon("diff", id)).stdout).toMatch(/^diff --git a\/a.txt (?![^]*notes)[^]*\+text/);
}

async function keepsTodos({ screen, expectShown }) {
  await screen.prompt("Track it");
  await expectShown({
    session: { reason: "finished", progress: { done: 1, total: 2 } },
    todos: [{ status: "completed" }, { text: "Fix the test", status: "in_progress" }],
  });
}

async function steers({ box, id, screen, nextMode, reachDialog, allow, release, expectShown, rolesBefore }) {
  await reachDialog();
  expect((await box.beckon("reply", id, "Over a dialog", "--steer")).code).toBe(1);
  await allow();
  await screen.press(nextMode);
  await screen.shows("Plan · scripted");
  expect(await box.beckon("reply", id, "Say Steered.", "--steer")).toMatchObject({ code: 0 });
  await box.expectRows([{ state: "running", pending: 1 }]);
  release();
  await expectShown({ session: { reason: "finished" }, mode: "plan" });
  expect((await shown(box, id)).outbox).toBeUndefined();
  expect(rolesBefore("Say Steered.")).toHaveLength(1);
  expect(rolesBefore("Over a dialog")).toEqual([]);
  await screen.press(nextMode);
  await screen.shows(/Build · scripted[^·]*$/m);
}

async function queues({ box, id, startWork, release, rolesBefore }) {
  await startWork();
  expect(await box.beckon("reply", id, "Say Queued.", "--queue")).toMatchObject({ code: 0 });
  release();
  await box.expectRows([{ reason: "finished", reply: "Queued." }]);
  expect(rolesBefore("Say Queued.")).toEqual(["assistant"]);
}

async function sendsInstead({ box, id, startWork, rolesBefore }) {
  await startWork();
  await box.ask("reply", { session: id, text: "Say Instead.", delivery: "interrupt" });
  await box.expectRows([{ reason: "finished", reply: "Instead." }]);
  expect(rolesBefore("Say Instead.")).toHaveLength(1);
}

async function givesBack({ box, id, screen, startWork, expectShown, rolesBefore }) {
  await startWork();
  await box.beckon("reply", id, "Never taken", "--steer");
  expect((await box.beckon("interrupt", id)).code).toBe(0);
  await expectShown({ outbox: [{ text: "Never taken", dropped: expect.any(String) }] });
  await screen.prompt("Say Next.");
  await box.expectRows([{ reason: "finished", reply: "Next." }]);
  expect(rolesBefore("Never taken")).toEqual([]);
}
