import { Action, ActionPanel, Detail, Icon, useNavigation } from "@raycast/api";
import { useEffect, useRef, useState } from "react";
import type { Ended, Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { NONE, useReading } from "../hooks/use-reading";
import { useSession } from "../hooks/use-session";
import { useWork } from "../hooks/use-work";
import { ask } from "../lib/companion";
import { withToast } from "../lib/feedback";
import { isLive, passing } from "../lib/filter";
import { literalLines } from "../lib/markdown";
import { nextUnread } from "../lib/next";
import { canGoToSession, GoToSession } from "./common-actions";
import { Facts } from "./facts";
import { SessionActions } from "./session-actions";

/** The list, as its items and the full view use it. */
export interface Queue {
  filter: string;
  /** Called with the request that was answered, or with none after a reply. Returns the wait to go on to, if any. */
  onAnswered(row: Row, request?: string): Row | undefined;
  move(from: Row | Ended, to: Row | Ended): void;
}

/** One session in the whole window. */
export function FullView({ first, queue }: { first: Row | Ended; queue: Queue }) {
  const [opened, setOpened] = useState(first);
  const { session, sessions, silenced, problem } = useSession(opened);
  if (!session) {
    const message = problem?.message ?? "That session has ended.";
    return <Detail markdown={literalLines(`${message} Press Escape to go back to the list.`)} />;
  }

  const unread = nextUnread(sessions.filter(passing(queue.filter)), session);
  function goTo(next: Row | Ended) {
    queue.move(opened, next);
    setOpened(next);
  }
  return (
    <Session
      key={session.id}
      session={session}
      silenced={silenced}
      onAnswered={(row, request) => setOpened(queue.onAnswered(row, request) ?? row)}
      onNextUnread={unread && (() => goTo(unread))}
    />
  );
}

interface Props {
  session: Row | Ended;
  silenced: string[];
  onAnswered(row: Row, request?: string): void;
  onNextUnread?(): void;
}

function Session({ session, ...handlers }: Props) {
  const { pop } = useNavigation();
  const [read, setRead] = useState(NONE);
  const work = useWork(session, true);
  const { exchange, ...reading } = useReading(session, work, setRead);
  useMarkSeen(session, !!exchange && Object.keys(exchange).length > 0);
  return (
    <Detail
      {...reading}
      navigationTitle={excerpt(session.title, 60)}
      metadata={<Facts session={session} exchange={exchange} work={work} Metadata={Detail.Metadata} />}
      actions={
        <ActionPanel>
          {/* Enter and Cmd-Enter go to the first two actions, so neither is an answer. */}
          {canGoToSession(session, work) && <GoToSession session={session} />}
          <Action icon={Icon.ArrowLeft} title="Back to List" onAction={pop} />
          <SessionActions session={session} work={work} read={read} hasReply={!!exchange?.reply} {...handlers} />
        </ActionPanel>
      }
    />
  );
}

/** Marks only the turn that the view was opened on: Raycast's window may be closed by the time that another ends. */
function useMarkSeen(session: Row | Ended, isShown: boolean) {
  const turn = isLive(session) ? session.since : session.endedAt;
  const unseenTurn = useRef(session.unseen ? turn : undefined);
  useEffect(() => {
    if (!isShown || unseenTurn.current !== turn) return;
    unseenTurn.current = undefined;
    void withToast(() => ask("markSeen", { session: session.id }))();
  });
}
