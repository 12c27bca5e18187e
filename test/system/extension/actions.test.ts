import { open, propsOf, show, topActions } from "../../support/raycast";
import { confirmAlert, showToast } from "../../support/raycast-api";
import { rowOf, scripted } from "../../support/raycast-companion";
import { eventually, sandbox } from "../../support/sandbox";

const changes = { files: 3, added: 12, removed: 4 };
const FILE = { path: "a.ts", status: "modified", added: 12, removed: 4 };
const asking = (kind, count = 1) => ({
  state: "waiting",
  reason: kind,
  requests: Array.from({ length: count }, (_, i) => ({ id: `${kind}-${i}`, kind, summary: kind, answerable: true })),
  deliveries: ["queue", "interrupt"],
  interruptible: true,
  changes,
});
const RUNNING = { state: "running", reason: "working" };
const STEERABLE = { ...RUNNING, deliveries: ["steer", "queue", "interrupt"], interruptible: true };
const FINISHED = { reason: "finished", reply: "Done.", replyable: true, endable: true, changes };

const options = ["A", "B", "C", "D"].map((label) => ({ label }));
const offer = { decisions: [], takesMessage: true, modes: [], questions: [] };
const OFFERS = {
  permission: { ...offer, decisions: ["allow", "always", "deny"] },
  plan: { ...offer, decisions: ["allow", "deny"], modes: ["default", "acceptEdits", "auto"] },
  question: { ...offer, decisions: ["deny"], questions: [{ question: "Which?", multiple: false, options }] },
  secret: { ...offer, questions: [{ question: "Token?", multiple: false, options, secret: true }] },
};

const HANDLERS = {
  show: ({ pending, dropped }) => ({
    outbox: (pending ?? dropped) && [{ id: "1", text: "Test it", delivery: "queue", isWithdrawable: true }],
    steerWarning: "It ends a wait for a subagent.",
  }),
  diff: ({ changes, title }) => {
    const basis = title === "restarted" ? "uncommitted" : "task";
    return { basis, root: "/srv", files: changes || basis !== "task" ? [FILE] : [], hasSwitched: false, elsewhere: [] };
  },
  worktree: ({ endedAt }) => ({
    worktree: {
      path: "/srv/fix",
      isDirty: false,
      ahead: 0,
      isMerged: true,
      cannotRemove: endedAt ? undefined : "In use.",
    },
  }),
  getRequest(_, { request: id }) {
    const [kind] = id.split("-");
    const parts = [{ label: "Text", text: "make", format: { permission: "shell", plan: "markdown" }[kind] }];
    return { id, kind, summary: kind, answerable: true, parts, offer: OFFERS[kind] };
  },
  answer: () => ({ status: "sent", confirmed: true }),
  reply: () => ({ status: "pending" }),
};

const GO = "Jump to Session, Toggle Details";
const WAIT = "Review Request, Show Changes, Snooze, Project, Interrupt";
const ENDED = { state: undefined, endedAt: Date.now(), how: "exited" };

test.each([
  ["a permission", asking("permission"), `${GO}, Allow, Always Allow, Deny, Deny with Message, Copy Command, ${WAIT}`],
  [
    "five permissions",
    asking("permission", 5),
    `${GO}, Allow, Always Allow, Deny, Deny with Message, Copy Command, Other Requests, ${WAIT}`,
  ],
  [
    "a plan",
    asking("plan"),
    `${GO}, Approve Plan, Approve Plan and Accept Edits, Approve Plan in Auto Mode, Deny, Send Back, Copy Plan, ${WAIT}`,
  ],
  ["a question", asking("question"), `${GO}, A, B, C, D, Answer, Deny, Deny with Message, ${WAIT}`],
  [
    "an unconfirmed wait",
    { state: "waiting", reason: "other", unconfirmed: true },
    `${GO}, Not Waiting Any More, Read in Full, Snooze, Project`,
  ],
  [
    "a turn",
    { ...STEERABLE, changes, pending: 1 },
    `${GO}, Unsent Messages, Send Message, Read in Full, Show Changes, Next Unread, Snooze Until Next Prompt, Project, Interrupt`,
  ],
  [
    "a turn that cannot be reached",
    { ...RUNNING, muted: true },
    `${GO}, Read in Full, Next Unread, End Snooze, Project`,
  ],
  [
    "an unseen reply",
    { ...FINISHED, unseen: true, dropped: 1, worktree: "fix" },
    `${GO}, Unsent Messages, Reply, Read in Full, Show Changes, Mark as Seen, Next Unread, Mark All as Seen, Copy Reply, Project, End Session`,
  ],
  [
    "a seen reply",
    FINISHED,
    `${GO}, Reply, Read in Full, Show Changes, Next Unread, Mark as Unseen, Copy Reply, Project, End Session`,
  ],
  [
    "a failure",
    { reason: "failed", replyable: true },
    `${GO}, Reply, Read in Full, Next Unread, Mark as Unseen, Project`,
  ],
  ["restarted", {}, `${GO}, Read in Full, Show Uncommitted Changes, Next Unread, Project`],
  [
    "a silent session",
    { state: "stale", reason: "silent" },
    `${GO}, Read in Full, Next Unread, Snooze Until Next Prompt, Project`,
  ],
  [
    "an ended session",
    { ...ENDED, unseen: true, changes, worktree: "fix" },
    "Resume, Toggle Details, Read in Full, Show Changes, Mark as Seen, Next Unread, Mark All as Seen, Copy Resume Command, Project, Remove Worktree",
  ],
  [
    "one that ended elsewhere",
    { ...ENDED, host: "far", resumeCommand: undefined },
    "Read in Full, Toggle Details, Next Unread, Mark as Unseen, Project",
  ],
])("%s has only actions that can work, and about a dozen at most", async (title, fields, expected) => {
  const box = sandbox();
  const row = rowOf(title, fields);
  const other = rowOf("other", { ...FINISHED, unseen: true });
  await scripted(box, row.state ? { sessions: [row, other] } : { sessions: [other], ended: [row] }, HANDLERS);
  const list = await open("show-waiting-agents", box, { launchContext: { session: row.id } });
  await eventually(() => expect(topActions(list).join(", ")).toBe(expected));
  expect(topActions(list).length).toBeLessThanOrEqual(14);
});

async function listOf(sessions, handlers = {}) {
  const box = sandbox();
  const companion = await scripted(box, { sessions }, { ...HANDLERS, ...handlers });
  return { ...companion, list: await open("show-waiting-agents", box) };
}

test("the message form offers the ways that the session takes now, and warns before a steer", async () => {
  const row = rowOf("busy", STEERABLE);
  const { list, publish, calls } = await listOf([row]);
  const form = await show((await list.action("Send Message")).target);
  const words = () => propsOf(form.root, "Form.Description").map(({ text }) => text);
  expect(topActions(form)).toEqual(["Send Now", "Send When Finished", "Copy Text", "Interrupt and Send"]);
  expect(words()).toContain("It ends a wait for a subagent.");

  publish({ sessions: [{ ...row, ...asking("permission") }] });
  await eventually(() => expect(topActions(form)).toEqual(["Send When Finished", "Copy Text", "Interrupt and Send"]));
  expect(words()).not.toContain("It ends a wait for a subagent.");
  publish({ sessions: [] });
  await eventually(() => expect(topActions(form)).toEqual(["Copy Text"]));

  publish({ sessions: [row] });
  await form.action("Send Now");
  await form.submit({ text: "Use pnpm" });
  expect(calls("reply")).toEqual([{ session: row.id, text: "Use pnpm", delivery: "steer" }]);
});

test("a secret is typed in a password field, has no quick answer, and is not shown back", async () => {
  const { list, calls } = await listOf([rowOf("asks", asking("secret"))]);
  const form = await show((await list.action("Answer")).target);
  expect(topActions(list)).not.toContain("A");
  expect(["PasswordField", "TextField"].map((kind) => propsOf(form.root, `Form.${kind}`).length)).toEqual([1, 0]);
  await form.submit({ "text-0": " hunter2 " });
  expect(calls("answer")).toEqual([{ request: "secret-0", choices: [" hunter2 "] }]);
  expect(JSON.stringify([list.frames, form.frames, showToast.mock.calls])).not.toContain("hunter2");
});

test("the pane does not wait for a slow diff, which is fetched for the selected row when its figures change", async () => {
  const row = rowOf("first", { ...FINISHED, unseen: true, surface: "Cursor's panel" });
  const other = rowOf("other", FINISHED);
  const show = () => ({ reply: "All done.", model: "opus", mode: "acceptEdits", costUsd: 0.614 });
  const { list, publish, calls } = await listOf([row, other], { show, diff: () => new Promise(() => {}) });
  await list.expectDetail("All done.");
  expect(propsOf(list.root, "List.Item.Detail.Metadata.Label").map(({ text }) => text)).toEqual([
    "3 files +12 −4",
    "Claude Code · opus",
    "Accept edits",
    "$0.61",
    "Cursor's panel",
    "/srv/shop",
  ]);
  publish({ sessions: [{ ...row, contextPercent: 20 }, other] });
  await eventually(() => expect(JSON.stringify(list.frames.at(-1))).toContain("20% used"));
  publish({ sessions: [{ ...row, changes: { ...changes, added: 13 } }, other] });
  await eventually(() => expect(calls("diff")).toEqual(Array(2).fill({ session: row.id, brief: true })));
});

test("the companion hears what the user selects and acts on, and not what Raycast selects by itself", async () => {
  const [first, second, third] = ["a", "b", "c"].map((title) => rowOf(title, { ...STEERABLE, since: 1 }));
  const { list, publish, calls } = await listOf([first, second, third]);
  const selected = () => calls("select").flatMap(({ session }) => session ?? []);
  await eventually(() => expect(selected()).toEqual([first.id]));
  await list.select("b");
  await list.choose("Snooze Until Next Prompt");
  publish({ sessions: [first, third] });
  await eventually(() => expect(list.selected()).toBe("a"));
  await list.select("a");
  confirmAlert.mockResolvedValueOnce(false);
  await list.choose("Interrupt");
  list.unload();
  await eventually(() => expect(calls("select").at(-1)).toEqual({}));
  expect(selected()).toEqual([first.id, second.id, second.id]);
});
