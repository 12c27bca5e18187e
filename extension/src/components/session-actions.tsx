import { Action, ActionPanel, Keyboard } from "@raycast/api";
import type { ReactNode } from "react";
import type { WholeRequest } from "../../../shared/methods";
import type { Ended, Row } from "../../../shared/protocol";
import type { LiveWork } from "../hooks/use-work";
import { isLive } from "../lib/filter";
import { NotWaiting, SeenActions, SnoozeActions } from "./attention-actions";
import { ShowChanges } from "./changes-view";
import { OpenInTerminal } from "./common-actions";
import { CopyReply, OutboxActions, ReplyAction } from "./conversation-actions";
import { EndingActions } from "./ending-actions";
import { ProjectActions } from "./project-actions";
import { ReadActions } from "./request-actions";

interface Props {
  session: Row | Ended;
  work: LiveWork;
  /** The requests that have been on the screen. Only those can be answered. */
  read: WholeRequest[];
  hasReply: boolean;
  silenced: string[];
  /** The action that opens the full view, unless this is that view. */
  readInFull?: ReactNode;
  onAnswered(row: Row, request?: string): void;
  onNextUnread?(): void;
  onMarkAllSeen?(): Promise<void>;
}

/** What can be done to a session now, the likeliest first. The two actions that have Enter come before these. */
export function SessionActions(props: Props) {
  const { session, work, read, hasReply, silenced, readInFull, onAnswered, onNextUnread, onMarkAllSeen } = props;
  const row = isLive(session) ? session : undefined;
  const isWaiting = row?.state === "waiting";
  return (
    <>
      {row && <ReadActions row={row} read={read} onAnswered={(request) => onAnswered(row, request)} />}
      <ActionPanel.Section>
        {row?.unconfirmed && <NotWaiting row={row} />}
        <OutboxActions session={session} work={work} />
        {row && <ReplyAction row={row} onReplied={() => onAnswered(row)} />}
        {readInFull}
        <ShowChanges session={session} diff={work.diff} />
        {!isWaiting && <SeenActions session={session} onNextUnread={onNextUnread} onMarkAllSeen={onMarkAllSeen} />}
      </ActionPanel.Section>
      <ActionPanel.Section>
        {row && <OpenInTerminal row={row} />}
        {hasReply && (!row || row.state === "idle") && <CopyReply session={session} />}
        {!row && session.resumeCommand && (
          <Action.CopyToClipboard
            title="Copy Resume Command"
            content={session.resumeCommand}
            shortcut={Keyboard.Shortcut.Common.Copy}
          />
        )}
        {/* A session at rest has had its alert, so there is nothing to snooze. */}
        {row && (row.state !== "idle" || row.muted) && <SnoozeActions row={row} />}
        <ProjectActions session={session} silenced={silenced} />
      </ActionPanel.Section>
      <EndingActions session={session} work={work} />
    </>
  );
}
