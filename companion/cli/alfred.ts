import type { Problem, Row, Snapshot } from "../../shared/protocol";
import { excerpt } from "../../shared/text";
import { describeAge, describePlace, describeWhat, markOf, STATE_NAMES } from "../../shared/wording";

/** Alfred's Script Filter JSON. `skipknowledge` keeps this order, and `uid` keeps the selection across reruns. */
export function toScriptFilter({ sessions, problems }: Pick<Snapshot, "sessions" | "problems">) {
  const items = [...sessions.map(toItem), ...problems.map(toNotice)];
  const empty = toNotice({ message: "No sessions", remedy: "Start an agent, and it appears here." });
  return { rerun: 1, skipknowledge: true, items: items.length ? items : [empty] };
}

function toItem(row: Row) {
  const state = STATE_NAMES[row.state];
  const place = describePlace(row);
  const what = describeWhat(row);
  return {
    uid: row.id,
    arg: row.id,
    title: excerpt(`${state}${markOf(row)}: ${row.title}`),
    subtitle: excerpt([describeAge(row.since), place, what].filter(Boolean).join(" · "), 300),
    // Alfred matches the starts of words, and splits them only at spaces.
    match: [state, row.title, place, what, row.agent].join(" ").replace(/[\s/():]+/g, " "),
    mods: { cmd: { arg: row.id, subtitle: "Jump, or open it in a new terminal if it has none" } },
  };
}

const toNotice = ({ message, remedy }: Omit<Problem, "code">) => ({ title: message, subtitle: remedy, valid: false });
