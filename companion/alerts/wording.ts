import type { Ended, Row } from "../../shared/protocol";
import {
  describeActivity,
  describeDuration,
  describePlace,
  describeProject,
  describeReason,
  projectName,
} from "../../shared/wording";
import { labelOf } from "../agents/index";
import type { Config } from "../config/settings";
import type { AlertKind } from "./policy";

/** A banner's title names the project alone, since on macOS it is an argument that other accounts can read. */
const projectOf = (session: Row | Ended) => describeProject(session) || labelOf(session.agent);

/** The session's title and branch, where they say more than its project. The title can be a prompt, so it counts as text. */
function headingOf(session: Row | Ended, config: Config): string {
  const title = config["alerts.showText"] && session.title !== projectName(session) && session.title;
  const place = describePlace(session) !== projectOf(session) && describePlace(session);
  return [title, place].filter(Boolean).join(" · ");
}

export function wordAlert(row: Row, config: Config, now: number) {
  const age = row.state === "waiting" && now - row.since >= 60_000 ? ` for ${describeDuration(now - row.since)}` : "";
  const reason = describeReason(row);
  return {
    title: `${reason}${age}: ${projectOf(row)}`,
    subtitle: labelOf(row.agent),
    heading: headingOf(row, config),
    body: (config["alerts.showText"] && describeActivity(row)) || reason,
  };
}

/** Says what has happened and not what holds now, since a banner cannot change without being shown anew. */
export function wordBurst(kinds: AlertKind[]): { kind: AlertKind; title: string; subtitle: string; body: string } {
  const verbs = { waiting: "began to wait", failed: "failed", finished: "finished" };
  const present = (["waiting", "failed", "finished"] as const).filter((kind) => kinds.includes(kind));
  const body = present.map((kind) => `${kinds.filter((each) => each === kind).length} ${verbs[kind]}`).join(", ");
  return { kind: present[0] ?? "waiting", title: `${kinds.length} alerts`, subtitle: "", body };
}

/** `mayBeMore` is for when more sessions have ended than the list of ended ones keeps. */
export const wordDeaths = (count: number, mayBeMore: boolean): [title: string, message: string] => [
  `Died: ${mayBeMore ? "at least " : ""}${count} sessions`,
  "They died in the middle of a turn. Resume them from the menu bar.",
];

export const wordDeath = (ended: Ended, config: Config) => ({
  title: `Died: ${projectOf(ended)}`,
  subtitle: labelOf(ended.agent),
  heading: headingOf(ended, config),
  body: "It died in the middle of a turn. Click to resume it.",
});
