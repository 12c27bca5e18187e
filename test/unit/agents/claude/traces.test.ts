import { outcomeOf as judged, readTrace as read, traceNames, withoutRepeats } from "../../../support/traces";
import { replay } from "./replay";
import { BRISK } from "../../../support/replay";

const WRITE = "permission: Write: note.txt";
const SUB_WRITE = "permission: Write: sub.txt";
const READ = "permission: Read: /home/user/outside1.txt";
const bash = (script) => `permission: Bash: node -e "${script}"`;
const LONG_BASH = bash("setTimeout(()=>{},5000)");
const QUESTION = "question: Which colour?";
const PLAN = "plan: Plan 1. Add note.txt";
const DONE = "finished: Done.";
const HELLO = "finished: Hello from the mock.";
const NOTED = "finished: Background work noted.";

const ALLOWED = "ready working permission[1] working finished";
const REFUSED = "ready working permission[1] interrupted";
const INTERRUPTED = "ready working interrupted";
const TWO_DIALOGS = "ready working permission[1] permission[2] permission[1] working finished";
const TEAM = [
  "ready working finished working failed working finished",
  DONE,
  "failed: API Error: 400 Bad request",
  HELLO,
];

// For each recording: the reason of each row as it changes, with [open requests], and then every alert.
const EXPECTED = {
  "api-401": ["ready working failed", expect.stringMatching(/^failed: .*(401|API key)/)],
  "api-429": ["ready working failed", expect.stringMatching(/^failed: .*Rate limited/)],
  "api-500": ["ready working failed", expect.stringMatching(/^failed: API Error: 500/)],
  "background-shell": ["ready working finished working finished", `${DONE} (a background shell is running)`],
  "bash-fails": [ALLOWED, bash("process.exit(3)"), DONE],
  "bash-long-yes": [ALLOWED, LONG_BASH, DONE],
  "bash-no": [REFUSED, bash("console.log(1)")],
  "bg-session": ["ready working permission[1]", bash("console.log(1)")],
  clear: ["ready working finished working ready working finished", HELLO, HELLO],
  compact: ["ready working finished working finished", HELLO],
  "editor-host": ["permission[1] working finished", bash("console.log(1)"), DONE],
  elicitation: ["ready working question[1] working finished", "question: lab: What is your name?", DONE],
  "exit-and-resume": ["ready working finished none ready working finished", HELLO, HELLO],
  "gateway-dialog": ["ready working question[1] permission working", expect.stringMatching(/^question: Auto mode/)],
  headless: [""],
  "hook-deny-message": [ALLOWED, WRITE, DONE],
  "hook-other-allows-at-once": [ALLOWED, DONE],
  "hooks-added-mid-session": [
    "ready working permission working finished working finished working finished",
    "permission: ",
    DONE,
    HELLO,
  ],
  "idle-prompt": ["ready working finished", HELLO],
  "interrupt-before-output": [INTERRUPTED],
  "interrupt-ctrl-c": [INTERRUPTED],
  "interrupt-stream": [INTERRUPTED],
  "interrupt-stream.v2.1.314": [INTERRUPTED],
  "interrupt-tool": [INTERRUPTED],
  "kill-9": ["ready working permission[1] none ready", WRITE, "died"],
  "left-arrow-backgrounds": ["ready working finished ready working permission[1]", HELLO, bash("console.log(1)")],
  "local-dialogs": ["ready working ready working finished", DONE],
  "long-wait": [ALLOWED, WRITE, DONE],
  monitor: [
    "ready working finished working finished working finished working permission[1] working finished working finished",
    `${DONE} (waiting for its monitor “ticks”)`,
    WRITE,
    `${NOTED} (5 unseen replies)`,
  ],
  "nested-headless": ["ready working finished", DONE],
  "no-hooks": ["ready working permission working ready working question ready none", "permission: ", "question: "],
  "parallel-one-needs-permission": [ALLOWED, READ, DONE],
  "parallel-reads": [TWO_DIALOGS, `${READ} (+1 more)`, DONE],
  "parallel-write-bash": [
    "ready working permission[1] working permission[1] working finished",
    "permission: Write: one.txt",
    bash("console.log(2)"),
    DONE,
  ],
  "plain-turn": ["ready working finished", HELLO],
  "plan-approved": ["ready working plan[1] working finished", PLAN, DONE],
  "plan-esc": ["ready working plan[1] interrupted", PLAN],
  "prompt-hook-blocks": [INTERRUPTED],
  "question-answered": ["ready working question[1] working finished", QUESTION, DONE],
  "question-esc": ["ready working question[1] interrupted", QUESTION],
  "queued-prompt": ["ready working finished", HELLO],
  "sandbox-host": [
    "ready working finished permission[1] finished",
    DONE,
    "permission: A sandboxed command needs network access",
  ],
  // The two turns between these alerts are scheduled. The last is typed, with the same words.
  schedule: [
    "ready working finished working finished working finished working finished",
    expect.stringMatching(/^finished: Done\. \(waiting for a scheduled run at \d\d:\d\d\)$/),
    expect.stringMatching(/^finished: Nothing new yet/),
  ],
  "stop-hook-blocks": ["ready working finished", DONE],
  "subagent-background": [ALLOWED, SUB_WRITE, NOTED],
  "subagent-background-esc": [ALLOWED, SUB_WRITE, NOTED],
  "subagent-background-parent-busy": [ALLOWED, SUB_WRITE, NOTED],
  "subagent-foreground": [ALLOWED, SUB_WRITE, DONE],
  "subagent-two-background": [TWO_DIALOGS, SUB_WRITE, NOTED],
  "team-in-panes": TEAM,
  "team-in-process": TEAM,
  "team-request-in-pane": [ALLOWED, WRITE, DONE],
  "team-request-in-process": [ALLOWED, WRITE, DONE],
  "terminal-closed": ["ready working permission[1] none", WRITE],
  "write-esc": [REFUSED, WRITE],
  "write-esc.v2.1.314": [REFUSED, WRITE],
  "write-no": [REFUSED, WRITE],
  "write-no-with-feedback": [ALLOWED, WRITE, DONE],
  "write-yes": [ALLOWED, WRITE, DONE],
};

const SLOW = expect.stringMatching(/^finished: Slow words keep coming/);

// What hooks alone get differently, and why. Anything that is not listed here must come out as above.
const WITHOUT_PID_FILE = {
  "bash-long-yes": { cause: "an approval fires no hook until the tool ends", wrong: ["waiting while running"] },
  "bg-session": {
    cause: "until its first prompt, it cannot be told from a spare process",
    rows: "working permission[1]",
  },
  clear: {
    cause: "no hook reports the instant of work that /clear takes",
    rows: "ready working finished ready working finished",
  },
  "editor-host": {
    cause: "only that file tells a host that asks a person from one that answers by itself",
    rows: "",
    alerts: [],
  },
  "gateway-dialog": {
    cause: "no hook ends the dialog before the tool does",
    wrong: ["running while idle", "waiting while idle", "waiting while running"],
    rows: "ready working question[1]",
  },
  "sandbox-host": { cause: "no hook tells of the answer", rows: "ready working finished permission[1]" },
  "hook-other-allows-at-once": {
    cause: "another hook's approval fires no hook",
    wrong: ["waiting while running"],
    alerts: [LONG_BASH, DONE],
  },
  "hooks-added-mid-session": {
    cause: "nothing is heard before the hooks are installed; the late notification stands in for the request",
    wrong: ["exited while idle", "exited while running", "exited while waiting"],
    rows: "permission[1] working finished working finished",
    alerts: ["permission: Claude needs your permission", DONE, HELLO],
  },
  "interrupt-stream.v2.1.314": {
    cause: "this version has no hook for Esc",
    wrong: ["running while idle"],
    rows: "ready working",
  },
  "left-arrow-backgrounds": {
    cause: "no hook says that the old conversation was parked, so its row stays",
    wrong: [
      "idle+running while idle",
      "idle+running while running",
      "waiting+idle while running",
      "waiting+idle while waiting",
    ],
    rows: "ready working finished finished+working permission[1]+finished",
  },
  "local-dialogs": { cause: "a !command has no start hook", wrong: ["idle while running"], rows: "ready finished" },
  "no-hooks": {
    cause: "there is no evidence at all",
    wrong: expect.arrayContaining(["exited while waiting"]),
    rows: "",
    alerts: [],
  },
  "prompt-hook-blocks": {
    cause: "no hook follows a blocked prompt",
    wrong: ["running while idle"],
    rows: "ready working",
  },
  "queued-prompt": { cause: "the queued turn has no start hook", alerts: [SLOW, HELLO] },
  "stop-hook-blocks": {
    cause: "no hook says that the first Stop was overruled",
    wrong: ["idle while running"],
    alerts: [HELLO],
  },
  "write-esc.v2.1.314": {
    cause: "this version has no hook for Esc",
    wrong: ["waiting while idle"],
    rows: "ready working permission[1]",
  },
};

const HANDING_OVER = "running while idle";

/** Where the rows rightly differ from what the script made of the screen. */
const UNLIKE_THE_SCREEN = {
  // `claude -p` has no screen, and is left out of the list on purpose.
  headless: ["exited while running"],
  // The script takes these two dialogs for a menu and for a free prompt.
  "gateway-dialog": ["running while idle", "waiting while idle"],
  "sandbox-host": ["waiting while idle"],
  // The lead's prompt is free while its teammate works, and while a hand-over may still come.
  "team-in-panes": [HANDING_OVER, HANDING_OVER, HANDING_OVER],
  "team-in-process": [HANDING_OVER, HANDING_OVER, HANDING_OVER],
  "team-request-in-pane": [HANDING_OVER, HANDING_OVER],
  "team-request-in-process": ["running while waiting", HANDING_OVER, HANDING_OVER],
};

/** A teammate in a pane is paired with its call only if that is known by the time of the notification. */
const WITH_LATE_CALLS = { "team-request-in-pane": { alerts: ["permission: scout needs permission for Write", DONE] } };

const readTrace = (name) => read("claude", name);
const outcomeOf = async (lines) => judged(lines, await replay(lines));

/** The mod's events lack some of a hook's fields, and wait in its queue unless their call asks for a permission. */
function throughMod(lines) {
  const asked = lines.flatMap(({ payload }) => (payload?.hook_event_name === "PermissionRequest" ? payload : []));
  const carry = (line, event, { tool_name, tool_input, tool_use_id, tool_response }) => {
    const { session_id, agent_id } = line.payload;
    const isUrgent = tool_response || asked.some((request) => request.tool_name === tool_name);
    const queuedMs = isUrgent ? 0 : 1000;
    const payload = { hook_event_name: event, session_id, agent_id, tool_name, tool_input, tool_use_id, tool_response };
    return { ...line, t: line.t + queuedMs, queuedMs, payload };
  };
  const unattended = lines.flatMap(({ env, payload }) =>
    env?.CLAUDE_CODE_SESSION_ATTENDED === "0" ? payload.session_id : [],
  );
  return lines
    .flatMap((line) => {
      const { hook_event_name: event = "", session_id: session, tool_calls: calls } = line.payload ?? {};
      if (!/^(Pre|Post)Tool/.test(event) || unattended.includes(session)) return line;
      return calls?.map((call) => carry(line, "PostToolUseFailure", call)) ?? carry(line, event, line.payload);
    })
    .sort((a, b) => a.t - b.t);
}

test("every recording has an expectation", async () => {
  expect(traceNames("claude")).toEqual(Object.keys(EXPECTED).sort());
});

describe.each(Object.entries(EXPECTED))("%s", (name, [rows, ...alerts]) => {
  const lines = readTrace(name);
  const expected = { wrong: UNLIKE_THE_SCREEN[name] ?? [], rows, alerts };
  const { cause = "no difference", ...differences } = WITHOUT_PID_FILE[name] ?? {};

  test("follows the screen, with the right rows and alerts", async () => {
    expect(await outcomeOf(lines)).toEqual(expected);
  });

  test(`without the pid file: ${cause}`, async () => {
    expect(await outcomeOf(lines.filter(({ kind }) => kind !== "pidfile"))).toEqual({ ...expected, ...differences });
  });

  test("comes out the same when every line arrives twice", async () => {
    expect(await outcomeOf(lines.flatMap((line) => [line, line]))).toEqual(expected);
  });

  test("comes out the same when the mod sends the tool events", async () => {
    expect(await outcomeOf(throughMod(lines))).toEqual(expected);
  });

  test("comes out the same when PreToolUse, which is not awaited, arrives after its request", async () => {
    const delayed = lines.map((line) =>
      line.payload?.hook_event_name === "PreToolUse" ? { ...line, t: line.t + 400 } : line,
    );
    expect(await outcomeOf(delayed.sort((a, b) => a.t - b.t))).toEqual({ ...expected, ...WITH_LATE_CALLS[name] });
  });
});

test("/clear gives a new row that keeps the terminal and the history, but not the title", async () => {
  const { frames, ledger } = await replay(readTrace("clear"));
  expect(new Set(frames.map(({ rows }) => rows[0].id)).size).toBe(2);
  expect(frames.every(({ rows }) => rows.length === 1)).toBe(true);
  expect(ledger.all()[0].facts.terminal.env.TMUX_PANE).toBe("%0");
  expect(ledger.all()[0].trail.filter(({ said }) => said === "turn finished")).toHaveLength(2);
});

test("a session sent to the background is still shown by the pane that it left", async () => {
  const [{ facts }] = (await replay(readTrace("left-arrow-backgrounds"))).ledger.all();
  expect(facts).toMatchObject({
    process: { pid: 152 },
    terminal: { process: { pid: 19 }, env: { TMUX_PANE: "%0" } },
    resumeCommand: "claude attach 329d4f21",
  });
});

test("a background session has no terminal", async () => {
  expect((await replay(readTrace("bg-session"))).ledger.all()[0].facts.terminal).toBeUndefined();
});

test("the title goes from the derived name to the prompt, the generated title and the user's own", async () => {
  const titles = async (name) =>
    withoutRepeats((await replay(readTrace(name))).frames.map(({ rows }) => rows[0].title));
  expect(await titles("write-esc")).toEqual([expect.stringMatching(/^project-/), "DO_WRITE"]);
  expect((await titles("bash-long-yes")).slice(-2)).toEqual(["DO_BASHLONG", "Mock title"]);
  expect((await titles("local-dialogs")).at(-1)).toBe("my task");
});

test("a session that an editor hosts is named for the prompt that came while it was hidden", async () => {
  const lines = readTrace("editor-host");
  const withoutEarlyFile = lines.filter(({ kind, t }) => kind !== "pidfile" || t > 3500);
  for (const each of [lines, withoutEarlyFile]) expect((await replay(each)).ledger.rows()[0].title).toBe("DO_BASH");
});

test("the end of a monitor alerts, however short its last turn", async () => {
  const { alerts } = await replay(readTrace("monitor"), { ...BRISK, "alerts.shortTurnSeconds": 60 });
  expect(alerts.map(({ row }) => row.reply ?? row.reason)).toEqual(["permission", "Background work noted."]);
});
