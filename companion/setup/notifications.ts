import { BeckonError, type Remedy } from "../../shared/errors";
import type { Paths } from "../../shared/paths";
import { excerpt } from "../../shared/text";
import { notifierBundle, terminalNotifier } from "../alerts/desktop/notifier";
import { note, problem, type Advice } from "../system/advice";
import { run } from "../system/run";

/** terminal-notifier gives up on the notification service after 10 s. */
const DIAGNOSE_MS = 12_000;

const NEVER_ASKED = "not requested yet";
const ALLOW = "Allow terminal-notifier in System Settings > Notifications.";

const inSettings = (advice: string): Remedy => ({ advice, action: { name: "notification-settings" } });

/** What `terminal-notifier -diagnose` reports. It exits with 3, after its report, unless it may show banners. */
async function readDiagnosis({ app }: Paths) {
  const notifier = terminalNotifier(app);
  const outcome = await run(notifier, ["-diagnose"], { timeoutMs: DIAGNOSE_MS });
  const report = outcome.stdout ?? "";
  return {
    authorization: /^ +authorization +(.+)/m.exec(report)?.[1],
    faults: [...report.matchAll(/^ {2}- (.*(?:\n {4}.*)*)/gm)].map(([, fault = ""]) => excerpt(fault, 300)),
    failure: outcome.ok ? "it gave no report" : outcome.error.replace(/^.*terminal-notifier /, "it "),
  };
}

/** Whatever keeps macOS from showing Beckon's banners, or from showing them at once and aloud. */
export async function diagnoseBanners(paths: Paths): Promise<Advice[]> {
  const { authorization, faults, failure } = await readDiagnosis(paths);
  const unknown = `terminal-notifier cannot say whether banners work: ${failure}.`;
  if (!authorization) return [problem(unknown, "Check again at the Mac itself, while logged in.")];
  if (authorization === NEVER_ASKED)
    return [problem("macOS has not been asked to allow Beckon's banners.", { action: { name: "allow-banners" } })];
  if (authorization === "denied") return [problem("macOS does not allow Beckon's banners.", inSettings(ALLOW))];
  const remedy = inSettings("Its settings are in System Settings > Notifications.");
  const levelOf = (fault: string) => (/^(Sounds|Scheduled Summary)/.test(fault) ? note : problem);
  return faults.map((fault) => levelOf(fault)(`terminal-notifier says: ${fault}`, remedy));
}

/** Opens the notifier as an application, so that macOS asks to allow banners. Run as a program, it may not ask. */
export async function askForBanners(paths: Paths): Promise<string | undefined> {
  const { authorization = NEVER_ASKED } = await readDiagnosis(paths);
  if (authorization === "denied") return `macOS does not allow banners. ${ALLOW}`;
  if (authorization !== NEVER_ASKED) return undefined;
  const banner = ["-title", "Beckon", "-message", "Banners like this one tell you when an agent waits."];
  const opened = await run("open", ["-n", notifierBundle(paths.app), "--args", ...banner], { timeoutMs: DIAGNOSE_MS });
  if (!opened.ok) {
    const remedy: Remedy = { advice: "Try again at the Mac itself.", action: { name: "allow-banners" } };
    throw new BeckonError("notifier", `terminal-notifier did not open: ${opened.error}.`, remedy);
  }
  return "If macOS asks about terminal-notifier, choose Allow.";
}
