import { Action, ActionPanel, Detail, Icon, useNavigation } from "@raycast/api";
import { useState } from "react";
import type { Row } from "../../../shared/protocol";
import { useLiveSnapshot } from "../hooks/use-live-snapshot";
import { NONE, useReading } from "../hooks/use-reading";
import { literalLines } from "../lib/markdown";
import { JumpAction, PlaceActions } from "./common-actions";
import { ConversationActions } from "./conversation-actions";
import { Facts, factsOf } from "./facts";
import { ReadActions } from "./request-actions";

/** Called with the request that was answered, or with none after a reply. Returns the wait to go on to, if any. */
export type OnAnswered = (row: Row, request?: string) => Row | undefined;

/** One session in the whole window. It follows the companion itself, since a pushed view keeps its first props. */
export function FullView({ first, onAnswered }: { first: Row; onAnswered: OnAnswered }) {
  const { snapshot, problem } = useLiveSnapshot();
  const [shown, setShown] = useState(first);
  const row = snapshot || problem ? snapshot?.sessions.find(({ id }) => id === shown.id) : shown;
  if (!row) {
    const message = problem?.message ?? "That session has ended.";
    return <Detail markdown={literalLines(`${message} Press Escape to go back to the list.`)} />;
  }
  return <Session key={row.id} row={row} onAnswered={(request) => setShown(onAnswered(row, request) ?? row)} />;
}

function Session({ row, onAnswered }: { row: Row; onAnswered(request?: string): void }) {
  const { pop } = useNavigation();
  const [read, setRead] = useState(NONE);
  return (
    <Detail
      {...useReading(row, setRead)}
      navigationTitle="Session"
      metadata={<Facts {...factsOf(row)} Metadata={Detail.Metadata} />}
      actions={
        <ActionPanel>
          {/* Enter and Cmd-Enter go to the first two actions, so neither is an answer. */}
          <JumpAction row={row} />
          <Action icon={Icon.ArrowLeft} title="Back to List" onAction={pop} />
          <ReadActions row={row} read={read} onAnswered={onAnswered} />
          <ConversationActions row={row} onReplied={onAnswered} />
          <PlaceActions session={row} />
        </ActionPanel>
      }
    />
  );
}
