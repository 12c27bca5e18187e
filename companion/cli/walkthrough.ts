import { release } from "node:os";
import { setTimeout as sleep } from "node:timers/promises";
import type { Outcome } from "../../shared/steps";
import type { Client } from "../../shared/connection";
import { BeckonError, toProblem } from "../../shared/errors";
import type { Jump } from "../../shared/methods";
import { RELEASE } from "../../shared/release";
import { tally } from "../../shared/sessions";
import { printable } from "../../shared/text";
import { rowId } from "../agents/kit/claims";
import { tilde } from "../system/files";
import { run } from "../system/run";
import { becomesTrue } from "../system/wait";
import { callCompanion, fetchSnapshot, withCompanion } from "./client";
import { report } from "./commands/report";
import { colours, confirm, isInteractive, print, printText } from "./output";

const PID = `${process.pid}`;
const TEST = { agent: "walkthrough", id: PID, pid: PID, title: "Beckon walkthrough (a test)" };
const SESSION = rowId(TEST.agent, TEST.id);

const CLICK_MS = 45_000;
const SWITCH_MS = 5000;
const TEST_WAIT_MS = 6000;

type Findings = Map<string, { ok: boolean; detail?: string }>;

/** Guides the user through a test wait. The companion makes each system call, so macOS checks its permissions. */
export async function walkthrough(): Promise<void> {
  if (!isInteractive()) {
    const remedy = "Run it in the terminal that your agents run in.";
    throw new BeckonError("no-terminal", "The walkthrough needs a terminal.", remedy);
  }
  await withCompanion(async (client) => {
    const findings: Findings = new Map();
    print("This makes a test wait in this terminal. If your system asks for a permission, allow it.");
    for (const step of [count, click, jump, withdrawal]) await step(client, findings);
    await printReport(client, findings);
  });
}

/** The test wait for Raycast, which has no terminal to ask in or to jump back to. */
export async function* testWait(): AsyncGenerator<Outcome> {
  await report("waiting", { ...TEST, title: "Beckon test wait", message: "This is a test. It ends by itself." });
  try {
    const { waiting } = tally((await fetchSnapshot()).sessions);
    await callCompanion("testAlert", { session: SESSION });
    yield { does: `Look for a banner, and for ${waiting} in the menu bar` };
    await sleep(TEST_WAIT_MS);
  } finally {
    await report("ended", TEST);
  }
  const remark = "Its banner should be gone. If none came, check Do Not Disturb and the notification settings.";
  yield { does: "The test wait has ended", remark };
}

const heading = (text: string) => print(`\n${colours.bold(text)}`);
const beginWait = () => report("waiting", { ...TEST, message: "This is a test. Click to jump back." });
const describe = ({ reached, confirmed, reason }: Jump) =>
  `reached ${reached}${confirmed ? "" : ", unconfirmed"}: ${reason}`;

async function count(client: Client, findings: Findings) {
  heading("1/4 The count");
  await beginWait();
  const isListed = await becomesTrue(async () => client.snapshot.sessions.some(({ id }) => id === SESSION), 3000);
  const { waiting } = tally(client.snapshot.sessions);
  const hasMenuBar = (await client.request("status", {})).menuBar.heardAt !== undefined;
  if (!hasMenuBar)
    print(`Beckon counts ${waiting} waiting. Skipping the menu bar: run Agent Status in Raycast once to turn it on.`);
  const isShown = !hasMenuBar || (await confirm(`Does the menu bar show ${waiting}?`, true));
  findings.set("Count", { ok: isListed && isShown, detail: hasMenuBar ? undefined : "no menu bar" });
}

async function click({ request }: Client, findings: Findings) {
  heading("2/4 The banner, and a click on it");
  await request("testAlert", { session: SESSION });
  const isSeen = await confirm("Did a banner appear? Leave it there.", true);
  findings.set("Banner", { ok: isSeen });
  if (!isSeen) return;

  print("Switch to another tab or window, then click the banner (in dunst, with the middle button).");
  const lastJump = async () => (await request("reach", { session: SESSION })).lastJump;
  const isClicked = await becomesTrue(async () => !!(await lastJump())?.fromBanner, CLICK_MS, 500);
  findings.set("Click", { ok: isClicked, detail: isClicked ? undefined : "none reached Beckon" });
}

async function jump({ request }: Client, findings: Findings) {
  heading("3/4 The jump");
  let outcome: Jump | undefined = (await request("reach", { session: SESSION })).lastJump;
  if (!outcome) {
    print(`Switch to another tab or window. Beckon jumps back in ${SWITCH_MS / 1000} seconds.`);
    await sleep(SWITCH_MS);
    outcome = await request("focus", { session: SESSION });
  }
  print(`Beckon ${printable(describe(outcome))}.`);
  const hasLanded = outcome.reached !== "none" && (await confirm("Did it bring you back here?", true));
  findings.set("Jump", { ok: hasLanded, detail: describe(outcome) });
  const { inView } = await request("reach", { session: SESSION, checkView: true });
  const unsure = "Beckon cannot tell that this session is in view, so it always alerts";
  findings.set("Quiet", { ok: true, detail: inView ? "this session is seen to be in view" : unsure });
}

async function withdrawal({ request }: Client, findings: Findings) {
  heading("4/4 The withdrawal");
  const hasBanners = findings.get("Banner")?.ok;
  if (hasBanners) {
    print("Another banner appears. In a moment the wait ends, and it should go by itself.");
    await request("testAlert", { session: SESSION });
    await sleep(3000);
  }
  await report("ended", TEST);
  if (hasBanners) findings.set("Withdrawal", { ok: await confirm("Did it go?", true) });
}

async function printReport({ snapshot, request }: Client, findings: Findings) {
  const status = await request("status", {}).catch(toProblem);
  const companion = "pid" in status ? `${status.release} on Node ${status.node}` : status.message;
  const nodePath = "pid" in status && status.nodePath;
  heading("Report, to paste into a bug");
  print(`Beckon ${RELEASE}, running ${companion}, ${process.platform} ${release()} ${process.arch}`);
  const { TERM_PROGRAM, TERM_PROGRAM_VERSION, TERM } = process.env;
  printText(`Terminal: ${[TERM_PROGRAM, TERM_PROGRAM_VERSION, TERM].filter(Boolean).join(" ")}`);
  if (process.platform === "darwin" && nodePath) printText(await describeSignature(nodePath));
  for (const [name, { ok, detail }] of findings)
    printText(`${name}: ${ok ? "ok" : "FAILED"}${detail ? ` (${detail})` : ""}`);
  for (const { message, remedy } of snapshot.problems) printText(`Problem: ${message} ${remedy}`);
  if (!findings.get("Banner")?.ok)
    print("With no banner, check Do Not Disturb and the system's notification settings.");
  if ([...findings.values()].some(({ ok }) => !ok)) process.exitCode = 1;
}

/** Whether macOS asks about Automation, or refuses unasked, may depend on how the companion's Node is signed. */
async function describeSignature(node: string): Promise<string> {
  const signature = await run("codesign", ["-dv", "--entitlements", "-", node]);
  if (!signature.ok) return `Node: ${tilde(node)}; ${signature.error}`;
  const fields = signature.stderr?.match(/^(Identifier|Signature|TeamIdentifier)=.*|flags=\S+/gm) ?? [];
  const hasEntitlement = signature.stdout.includes("automation.apple-events");
  return `Node: ${[tilde(node), ...fields, `Apple Events entitlement: ${hasEntitlement ? "yes" : "no"}`].join("; ")}`;
}
