import { Action, ActionPanel, Icon, List } from "@raycast/api";
import type { Ended } from "../../../shared/protocol";
import { printable } from "../../../shared/text";
import { describeEnd, describePlace } from "../../../shared/wording";
import { clockTime } from "../lib/clock-time";
import { withProgress } from "../lib/feedback";
import { keywordsOf, projectBesideTitle } from "../lib/filter";
import { agentIcon, endedIcon } from "../lib/icons";
import { openSession } from "../lib/jump";
import { fenced } from "../lib/markdown";
import { MarkAsSeen } from "./attention-actions";
import { PlaceActions, ToggleDetails } from "./common-actions";
import { Facts, placeFacts } from "./facts";

interface Props {
  id: string;
  ended: Ended;
  showsDetail: boolean;
  onToggleDetail(): void;
}

export function EndedItem({ id, ended, showsDetail, onToggleDetail }: Props) {
  const how = describeEnd(ended);
  const icon = endedIcon(ended);
  const seen = ended.unseen ? "Unseen" : "Seen";
  const facts = {
    Ended: clockTime(ended.endedAt),
    "Last Turn": ended.how === "died" ? "Unfinished" : seen,
    ...placeFacts(ended),
  };
  const resuming = ended.resumeCommand
    ? `Resume runs this in a terminal:\n\n${fenced(printable(ended.resumeCommand), "shell")}`
    : "Resume it on its own machine.";
  return (
    <List.Item
      id={id}
      icon={{ value: agentIcon(ended.agent, icon.tintColor), tooltip: ended.agent }}
      title={ended.title}
      subtitle={showsDetail ? projectBesideTitle(ended) : describePlace(ended)}
      keywords={keywordsOf(ended, how, "ended")}
      accessories={[
        showsDetail ? { icon, tooltip: how } : { tag: { value: how, color: icon.tintColor } },
        { date: new Date(ended.endedAt), tooltip: `Ended at ${facts.Ended}` },
      ]}
      detail={
        showsDetail ? (
          <List.Item.Detail markdown={`## ${how}\n\n${resuming}`} metadata={<Facts facts={facts} />} />
        ) : undefined
      }
      actions={
        <ActionPanel>
          <Action icon={Icon.Play} title="Resume" onAction={withProgress("Resuming…", () => openSession(ended))} />
          <ToggleDetails onAction={onToggleDetail} />
          {ended.unseen && <MarkAsSeen session={ended.id} />}
          <PlaceActions session={ended} />
        </ActionPanel>
      }
    />
  );
}
