import { Action, ActionPanel, Form, Icon, showToast, Toast } from "@raycast/api";
import { useState } from "react";
import { toProblem } from "../../../shared/errors";
import type { Row } from "../../../shared/protocol";
import { printable } from "../../../shared/text";
import { describePlace } from "../../../shared/wording";
import { useExchange } from "../hooks/use-exchange";
import { useSendOnce } from "../hooks/use-send-once";
import { ask } from "../lib/companion";
import { jumpTo, withToast } from "../lib/feedback";
import { describeFailure } from "../lib/remedies";
import { showProgress } from "../lib/progress";
import { lastOf } from "../lib/shorten";

/** How much of the agent's reply fits on the screen with the field. */
const SHOWN_LENGTH = 600;

/** The form has no `enableDrafts` and its field no `storeValue`, since Raycast keeps both on disk. */
export function ReplyForm({ row, onSent }: { row: Row; onSent(): void }) {
  const { exchange, isLoading } = useExchange(row);
  const { isSending, sendOnce } = useSendOnce();
  const [failure, setFailure] = useState<string>();
  const said = exchange?.reply ?? row.question ?? row.reply;

  async function send(text: string) {
    await showProgress("Sending…");
    await ask("reply", { session: row.id, text });
    onSent();
    await showToast({ style: Toast.Style.Success, title: "Sent" });
  }

  async function explain(error: unknown) {
    const { message } = toProblem(error);
    // A toast is one line, and soon gone, so the form says it too.
    setFailure(describeFailure(error));
    const primaryAction = { title: "Jump to Session", onAction: withToast(() => jumpTo(row)) };
    await showToast({ style: Toast.Style.Failure, title: "Could not reply", message, primaryAction });
  }

  return (
    <Form
      isLoading={isLoading || isSending}
      navigationTitle="Reply"
      actions={
        <ActionPanel>
          <Action.SubmitForm
            icon={Icon.Reply}
            title="Send Reply"
            onSubmit={({ text }: { text: string }) => sendOnce(() => send(text)).catch(explain)}
          />
        </ActionPanel>
      }
    >
      <Form.Description title="To" text={[row.title, row.agent, describePlace(row)].filter(Boolean).join(" · ")} />
      {said && <Form.Description title="The Agent Said" text={printable(lastOf(said.trim(), SHOWN_LENGTH))} />}
      <Form.TextArea id="text" title="Your Reply" placeholder="The agent's next prompt" autoFocus />
      {failure && <Form.Description title="Failed" text={failure} />}
    </Form>
  );
}
