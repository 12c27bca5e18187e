import { Color, Icon, type List } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { describeEnd, describePlace, describeReason } from "../../../shared/wording";
import { describeChanges, describeProgress } from "../../../shared/work-wording";
import { atClockTime, clockTime } from "./clock-time";
import { isLive } from "./filter";
import { endedIcon, stateColor, stateIcon } from "./icons";

type Accessories = (List.Item.Accessory | false | 0 | "" | undefined)[];

const TAGS = new Map([
  ["failed", "Failed"],
  ["retrying", "Retrying"],
]);

/** What stands at the right of a row. Beside the detail pane a row is narrow, and has less. */
export function accessoriesOf(session: Row | Ended, showsDetail: boolean): List.Item.Accessory[] {
  const accessories = isLive(session) ? ofRow(session, showsDetail) : ofEnded(session, showsDetail);
  return accessories.flatMap((accessory) => accessory || []);
}

function ofRow(row: Row, showsDetail: boolean): Accessories {
  const { pending, conflict, snoozedUntil, muted, since } = row;
  return [
    droppedOf(row),
    pending && { icon: Icon.Tray, text: `${pending}`, tooltip: `${pending} to send` },
    conflict && { icon: Icon.Warning, tooltip: "Shares a file with another session" },
    muted && { tag: "Snoozed", tooltip: "Until its next prompt" },
    !muted && snoozedUntil && { tag: "Snoozed", tooltip: `Until ${clockTime(snoozedUntil)}` },
    ...(showsDetail ? besideDetail(row) : acrossWindow(row)),
    { date: new Date(since), tooltip: `In this state since ${clockTime(since)}` },
  ];
}

const droppedOf = ({ dropped }: Row | Ended) =>
  dropped && { tag: { value: "Not Delivered", color: Color.Red }, tooltip: "Unsent Messages has your text" };

const changesOf = ({ changes }: Row | Ended) => changes && { text: describeChanges(changes) };

const progressOf = ({ progress, state }: Row) =>
  state === "running" && progress && { text: describeProgress(progress), tooltip: "Done on its todo list" };

/** The place is cut, since a long one would push the title and the request out of sight. */
const acrossWindow = (row: Row): Accessories => [
  progressOf(row),
  changesOf(row),
  row.surface && { icon: Icon.AppWindow, text: excerpt(row.surface, 20) },
  { text: excerpt(describePlace(row), 28), tooltip: describePlace(row) },
  { tag: { value: describeReason(row), color: stateColor(row) } },
];

/** The state is an icon, unless its section's title would mislead. */
function besideDetail(row: Row): Accessories {
  const { worktree, surface, question, reason, unconfirmed } = row;
  const value = TAGS.get(reason) ?? (question && "Question") ?? (unconfirmed && "Unconfirmed");
  const tooltip = question ?? describeReason(row);
  return [
    // Not in the subtitle, which a long title pushes out of sight.
    worktree && { icon: Icon.Tree, text: excerpt(worktree, 14), tooltip: describePlace(row) },
    surface && { icon: Icon.AppWindow, tooltip: `Shown in ${surface}` },
    changesOf(row) ?? progressOf(row),
    value ? { tag: { value, color: stateColor(row) }, tooltip } : { icon: stateIcon(row), tooltip },
  ];
}

function ofEnded(ended: Ended, showsDetail: boolean): Accessories {
  const how = describeEnd(ended);
  const icon = endedIcon(ended);
  return [
    droppedOf(ended),
    changesOf(ended),
    showsDetail ? { icon, tooltip: how } : { tag: { value: how, color: icon.tintColor } },
    { date: new Date(ended.endedAt), tooltip: `Ended ${atClockTime(ended.endedAt)}` },
  ];
}
