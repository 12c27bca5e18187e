// What must hold for every agent where most users are: on the macOS paths, in a terminal with no tmux.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { connect } from "../../shared/connection";
import { hearBanners } from "../support/banners";
import { describeWith } from "../support/needs";
import { eventually, onCleanup, pretendMac, sandbox, sleep, write } from "../support/sandbox";
import { shown } from "./agent";
import { AUTOPILOT_RESULT, RATE_LIMIT } from "./chat-api";
import { prepareClaude } from "./claude";
import { prepareCodex } from "./codex";
import { prepareCopilot } from "./copilot";
import { prepareGemini } from "./gemini";
import { prepareOpenCode } from "./opencode";
import { prepareQwen } from "./qwen";

jest.setTimeout(240_000);

const COMMAND = "sh work.sh";
const WORK = "touch began; until [ -e released ]; do sleep 0.2; done";
const SEND_BACK_ONCE = `sleep 3; rm "$0"; echo '{"decision":"block","reason":"A test fails."}'`;

/** Longer than an alert can lag behind its cause. */
const QUIET_MS = 3000;

const CODEX = { prepare: prepareCodex, dialog: "Would you like to run" };
const COPILOT = { prepare: prepareCopilot, dialog: "Do you want to run" };
const openCode = (program) => ({ prepare: (box) => prepareOpenCode(box, program), dialog: "Permission required" });

/** Each agent is started once, and goes through its steps in one conversation. */
const WITH_STOP_HOOKS = [approvedCommand, overruledStop, dismissedDialog, apiError];
const WITH_RETRIES = [approvedCommand, dismissedDialog, apiError, longRetry];

const AGENTS = [
  {
    name: "Claude Code",
    prepare: (box, options) => prepareClaude(box, [], options),
    dialog: "Do you want to proceed?",
    steps: WITH_STOP_HOOKS,
  },
  { name: "Codex", ...CODEX, steps: WITH_STOP_HOOKS },
  { name: "Codex without its daemon", ...CODEX, args: ["--no-daemon"], steps: WITH_STOP_HOOKS },
  { name: "Gemini CLI", prepare: prepareGemini, dialog: "Allow once", steps: WITH_STOP_HOOKS },
  // It drops a prompt that is sent while it is still cancelling, so Esc comes last.
  { name: "Copilot CLI", ...COPILOT, steps: [approvedCommand, overruledStop, apiError, dismissedDialog] },
  { name: "Qwen Code", prepare: prepareQwen, dialog: /allow once/i, steps: WITH_STOP_HOOKS },
  { name: "OpenCode 1", ...openCode("opencode"), steps: WITH_RETRIES },
  { name: "OpenCode 2", ...openCode("opencode2"), steps: WITH_RETRIES },
  { name: "Copilot CLI's autopilot", ...COPILOT, args: ["--autopilot", "--yolo"], steps: [autopilotRounds] },
  { name: "OpenCode 2 with --auto", ...openCode("opencode2"), args: ["--auto"], steps: [commandApprovedByItself] },
];

describeWith(["tmux", "script", "lsof"], "a task's states and alerts", () => {
  test.each(AGENTS)("$name", async (agent) => {
    const session = await startSession(agent);
    for (const step of agent.steps) await step(session);
    await sleep(QUIET_MS);
    await session.expectNext({ reasons: [], alerts: [] });
  });
});

async function startSession({ prepare, args, dialog }) {
  const box = sandbox({ config: {} });
  pretendMac(box);
  const inProject = (name) => join(box.home, "shop", name);
  write(inProject("work.sh"), WORK);
  // The user's Stop hook does nothing until a step gives it a script.
  const stopScript = join(box.root, "on-stop");
  const { start } = await prepare(box, { stopHook: `[ ! -e ${stopScript} ] || sh ${stopScript}` });
  const banners = await hearBanners(box);
  await box.serve();
  const expectNext = await followStory(box, banners);
  const screen = await start({ args });
  return { box, screen, dialog, inProject, expectNext, onStop: (script) => write(stopScript, script) };
}

/**
 * Notes every change of reason that a client is sent, however brief. The returned function waits until the changes and
 * the banners since its last call are exactly the ones given.
 */
async function followStory(box, banners) {
  const changes = [];
  const client = await connect(box.paths.socket, ({ sessions }) => {
    const reasons = sessions.map(({ reason }) => reason).join();
    // Only some agents are listed before their first prompt.
    const hasBegun = changes.length || !["", "ready"].includes(reasons);
    // Some agents close a dismissed dialog an instant before they end the turn.
    if (reasons === "interrupted" && changes.slice(-2).join() === "permission,working") changes.pop();
    if (hasBegun && reasons !== changes.at(-1)) changes.push(reasons);
  });
  onCleanup(() => client.close());

  const story = { reasons: [], alerts: [] };
  return async function expectNext({ reasons, alerts }) {
    story.reasons.push(...reasons);
    story.alerts.push(...alerts);
    await eventually(() => expect({ reasons: changes, alerts: banners() }).toEqual(story), 30_000);
  };
}

const banner = (reason, text = "") => expect.stringMatching(`^"${reason}: shop" [^]*${text}`);

async function reachDialog({ box, screen, dialog, expectNext }) {
  await screen.prompt(`Run ${COMMAND}`);
  await screen.shows(dialog, 60_000);
  await expectNext({ reasons: ["working", "permission"], alerts: [banner("Needs permission", COMMAND)] });
  await box.expectRows([{ state: "waiting", requests: [{ summary: expect.stringMatching(`^\\w+: ${COMMAND}$`) }] }]);
}

/** The command runs until it is released, so its end cannot be what closes the wait. */
async function approvedCommand(session) {
  const { box, screen, inProject, expectNext } = session;
  await reachDialog(session);
  expect(existsSync(inProject("began"))).toBe(false);
  await screen.press("Enter");
  await eventually(() => expect(existsSync(inProject("began"))).toBe(true));
  await expectNext({ reasons: ["working"], alerts: [] });
  await box.expectRows([{ state: "running", requests: [] }]);

  write(inProject("released"), "");
  await expectNext({ reasons: ["finished"], alerts: [banner("Finished", "Done.")] });
  await box.expectRows([{ state: "idle", unseen: true, reply: "Done." }]);
}

async function overruledStop({ box, screen, onStop, expectNext }) {
  onStop(SEND_BACK_ONCE);
  await screen.prompt("Say First try.");
  await expectNext({ reasons: ["working", "finished"], alerts: [banner("Finished", "Done.")] });
  const [{ id }] = await box.rows();
  expect(await shown(box, id)).toMatchObject({ prompt: "Say First try.", reply: "Done." });
}

async function dismissedDialog(session) {
  const { box, screen, expectNext } = session;
  await reachDialog(session);
  await screen.press("Escape");
  await expectNext({ reasons: ["interrupted"], alerts: [] });
  await box.expectRows([{ state: "idle", unseen: false, requests: [] }]);
}

async function apiError({ box, screen, expectNext }) {
  await screen.prompt("Fail now");
  await expectNext({ reasons: ["working", "failed"], alerts: [banner("Failed")] });
  await box.expectRows([{ state: "idle", unseen: true }]);
}

async function longRetry({ box, screen, expectNext }) {
  await screen.prompt("Overload it");
  await screen.shows(/retrying in/i);
  await box.expectRows([{ state: "running", note: expect.stringContaining(RATE_LIMIT.error.message) }]);
  await expectNext({ reasons: ["working", "retrying"], alerts: [expect.stringContaining(RATE_LIMIT.error.message)] });
}

/** Autopilot prompts itself after each stop, once the user's hooks have run. */
async function autopilotRounds({ box, screen, onStop, expectNext }) {
  onStop("sleep 2");
  await screen.prompt("Say First part done.");
  await expectNext({ reasons: ["working", "finished"], alerts: [banner("Finished", AUTOPILOT_RESULT)] });
  const [{ id }] = await box.rows();
  expect(await shown(box, id)).toMatchObject({ prompt: "Say First part done.", reply: AUTOPILOT_RESULT });
}

/** Each request is open for only an instant, so there are several. */
async function commandApprovedByItself({ screen, inProject, expectNext }) {
  for (const file of ["first", "second", "third"]) {
    await screen.prompt(`Run sleep 1; touch ${file}`);
    await expectNext({ reasons: ["working", "finished"], alerts: [banner("Finished", "Done.")] });
    expect(existsSync(inProject(file))).toBe(true);
  }
}
