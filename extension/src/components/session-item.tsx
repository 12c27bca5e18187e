import { Action, ActionPanel, Icon, Keyboard, List } from "@raycast/api";
import { useState } from "react";
import type { WholeRequest } from "../../../shared/methods";
import type { Ended, Row } from "../../../shared/protocol";
import { describeActivity, describeAgent, describeEnd, describePlace, describeReason } from "../../../shared/wording";
import { NONE, useReading } from "../hooks/use-reading";
import { useSelected } from "../hooks/use-selected";
import { useWork, type Work } from "../hooks/use-work";
import { accessoriesOf } from "../lib/accessories";
import { markSeen } from "../lib/companion";
import { isLive, keywordsOf, projectBesideTitle } from "../lib/filter";
import { agentIcon, endedIcon, stateColor } from "../lib/icons";
import { nextUnread } from "../lib/next";
import { canGoToSession, GoToSession, ToggleDetails } from "./common-actions";
import { Facts } from "./facts";
import { FullView, type Queue } from "./full-view";
import { SessionActions } from "./session-actions";

interface Props {
  session: Row | Ended;
  /** The unseen sessions that the filter lets through. */
  unread: (Row | Ended)[];
  silenced: string[];
  queue: Queue;
  showsDetail: boolean;
  onToggleDetail(): void;
}

export function SessionItem({ session, unread, silenced, queue, showsDetail, onToggleDetail }: Props) {
  // Only requests that the detail pane has shown can be answered.
  const [read, setRead] = useState(NONE);
  const { isSelected, probe } = useSelected();
  const work = useWork(session, isSelected);
  const row = isLive(session) ? session : undefined;
  const { color, subtitle, words } = lookOf(session);
  const next = nextUnread(unread, session);
  const canGoTo = canGoToSession(session, work);
  const readInFull = (
    <Action.Push
      icon={Icon.Maximize}
      title={row?.requests.length ? "Review Request" : "Read in Full"}
      shortcut={Keyboard.Shortcut.Common.ToggleQuickLook}
      target={<FullView first={session} queue={queue} />}
    />
  );
  return (
    <List.Item
      id={session.id}
      icon={{ value: agentIcon(session.agent, color), tooltip: describeAgent(session) }}
      title={session.title}
      subtitle={showsDetail ? projectBesideTitle(session) : subtitle}
      keywords={keywordsOf(session, ...words)}
      accessories={accessoriesOf(session, showsDetail)}
      detail={showsDetail ? <SessionDetail session={session} work={work} onRead={setRead} /> : undefined}
      actions={
        <ActionPanel>
          {probe}
          {canGoTo ? <GoToSession session={session} /> : readInFull}
          <ToggleDetails onAction={onToggleDetail} />
          <SessionActions
            session={session}
            work={work}
            read={showsDetail ? read : NONE}
            hasReply={!!row?.reply}
            silenced={silenced}
            readInFull={canGoTo && readInFull}
            onAnswered={queue.onAnswered}
            onNextUnread={next && (() => queue.move(session, next))}
            onMarkAllSeen={() => markSeen(unread)}
          />
        </ActionPanel>
      }
    />
  );
}

function lookOf(session: Row | Ended) {
  if (!isLive(session)) {
    const words = [describeEnd(session), "ended"];
    return { color: endedIcon(session).tintColor, subtitle: describePlace(session), words };
  }
  const activity = describeActivity(session);
  return { color: stateColor(session), subtitle: activity, words: [describeReason(session), activity] };
}

interface DetailProps {
  session: Row | Ended;
  work: Work;
  onRead(requests: WholeRequest[]): void;
}

/** Raycast mounts the detail for the selected row alone, so only that row's text is fetched. */
function SessionDetail({ session, work, onRead }: DetailProps) {
  const { exchange, ...reading } = useReading(session, work, onRead);
  return <List.Item.Detail {...reading} metadata={<Facts session={session} exchange={exchange} work={work} />} />;
}
