import { Action, ActionPanel, Icon, Keyboard, List } from "@raycast/api";
import { useState } from "react";
import type { Row, WholeRequest } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { describeActivity, describePlace, describeReason } from "../../../shared/wording";
import { NONE, useReading } from "../hooks/use-reading";
import { clockTime } from "../lib/clock-time";
import { keywordsOf, projectBesideTitle } from "../lib/filter";
import { agentIcon, stateColor, stateIcon } from "../lib/icons";
import { AttentionActions, PauseAction } from "./attention-actions";
import { JumpAction, OpenInTerminal, PlaceActions, ToggleDetails } from "./common-actions";
import { ConversationActions } from "./conversation-actions";
import { Facts, factsOf } from "./facts";
import { FullView, type OnAnswered } from "./full-view";
import { ReadActions } from "./request-actions";

interface Props {
  row: Row;
  isPaused: boolean;
  showsDetail: boolean;
  onToggleDetail(): void;
  onMarkAllSeen?(): Promise<void>;
  onAnswered: OnAnswered;
}

export function SessionItem({ row, isPaused, showsDetail, onToggleDetail, onMarkAllSeen, onAnswered }: Props) {
  // Only requests that the detail pane has shown can be answered.
  const [read, setRead] = useState(NONE);
  return (
    <List.Item
      id={row.id}
      icon={{ value: agentIcon(row.agent, stateColor(row)), tooltip: row.agent }}
      title={row.title}
      subtitle={showsDetail ? projectBesideTitle(row) : describeActivity(row)}
      keywords={keywordsOf(row, describeReason(row), describeActivity(row))}
      accessories={accessoriesOf(row, showsDetail)}
      detail={showsDetail ? <SessionDetail row={row} onRead={setRead} /> : undefined}
      actions={
        <ActionPanel>
          <JumpAction row={row} />
          <ActionPanel.Section>
            <ToggleDetails onAction={onToggleDetail} />
            <Action.Push
              icon={Icon.Maximize}
              title={row.requests.length ? "Review Request" : "Read in Full"}
              shortcut={Keyboard.Shortcut.Common.ToggleQuickLook}
              target={<FullView first={row} onAnswered={onAnswered} />}
            />
            <OpenInTerminal row={row} />
          </ActionPanel.Section>
          {showsDetail && <ReadActions row={row} read={read} onAnswered={(request) => onAnswered(row, request)} />}
          <ConversationActions row={row} onReplied={() => onAnswered(row)} />
          <AttentionActions row={row} onMarkAllSeen={onMarkAllSeen} />
          <PlaceActions session={row} />
          <PauseAction isPaused={isPaused} />
        </ActionPanel>
      }
    />
  );
}

function accessoriesOf(row: Row, showsDetail: boolean): List.Item.Accessory[] {
  const { conflict, snoozedUntil, muted, since } = row;
  return [
    ...(conflict ? [{ icon: Icon.Warning, tooltip: "Shares a file with another session" }] : []),
    ...(snoozedUntil ? [{ tag: "Snoozed", tooltip: `Until ${clockTime(snoozedUntil)}` }] : []),
    ...(muted ? [{ tag: "Muted", tooltip: "Until its next prompt" }] : []),
    ...(showsDetail ? besideDetail(row) : acrossWindow(row)),
    { date: new Date(since), tooltip: `In this state since ${clockTime(since)}` },
  ];
}

/** The place is cut, since a long one would push the title and the request out of sight. */
const acrossWindow = (row: Row): List.Item.Accessory[] => [
  { text: excerpt(describePlace(row), 28), tooltip: describePlace(row) },
  { tag: { value: describeReason(row), color: stateColor(row) } },
];

const TAGS = new Map([
  ["failed", "Failed"],
  ["retrying", "Retrying"],
]);

/** Beside the detail pane a row is narrow, so its state is an icon unless its section's title would mislead. */
function besideDetail(row: Row): List.Item.Accessory[] {
  const { worktree, question, reason, unconfirmed } = row;
  const value = TAGS.get(reason) ?? (question && "Question") ?? (unconfirmed && "Unconfirmed");
  const tooltip = question ?? describeReason(row);
  return [
    // Not in the subtitle, which a long title pushes out of sight.
    ...(worktree ? [{ icon: Icon.Tree, text: excerpt(worktree, 14), tooltip: describePlace(row) }] : []),
    value ? { tag: { value, color: stateColor(row) }, tooltip } : { icon: stateIcon(row), tooltip },
  ];
}

/** Raycast mounts the detail for the selected row alone, so only that row's text is fetched. */
function SessionDetail({ row, onRead }: { row: Row; onRead(requests: WholeRequest[]): void }) {
  return <List.Item.Detail {...useReading(row, onRead)} metadata={<Facts {...factsOf(row)} />} />;
}
