import { Form, Icon, showToast, Toast } from "@raycast/api";
import { useEffect, useState } from "react";
import { BeckonError, toProblem } from "../../../shared/errors";
import type { Result, Row } from "../../../shared/protocol";
import { describePlace } from "../../../shared/wording";
import { useSendOnce } from "../hooks/use-send-once";
import { ask } from "../lib/companion";
import { showProgress, showSuccess, withToast } from "../lib/feedback";
import { jumpTo } from "../lib/jump";
import { describeFailure } from "../lib/remedies";
import { AgentSaid, Submit } from "./form-parts";

/** The form has no `enableDrafts` and its field no `storeValue`, since Raycast keeps both on disk. */
export function ReplyForm({ row, onSent }: { row: Row; onSent(): void }) {
  // It is read once, so that the words above the field, and the turn that the reply names, do not change meanwhile.
  const [reading, setReading] = useState(() => read(row));
  const [shown, setShown] = useState<Result<"show">>();
  const { isSending, sendOnce } = useSendOnce();
  const [failure, setFailure] = useState<string>();
  useEffect(() => {
    reading.then(setShown, (error: unknown) => setFailure(describeFailure(error)));
  }, [reading]);

  async function send(text: string) {
    await showProgress("Sending…");
    const { session, turn } = await reading;
    if (session.state !== "idle")
      throw new BeckonError("later-turn", "That session had begun a later turn.", "Read what it says now.");
    await ask("reply", { session: row.id, text, turn });
    onSent();
    await showSuccess("Replied", row.title);
  }

  async function explain(error: unknown) {
    const { code, message } = toProblem(error);
    if (code === "later-turn" || !shown) setReading(read(row));
    // A toast is one line, and soon gone, so the form says it too.
    setFailure(describeFailure(error));
    const primaryAction = { title: "Jump to Session", onAction: withToast(() => jumpTo(row)) };
    await showToast({ style: Toast.Style.Failure, title: "Could not reply", message, primaryAction });
  }

  const submit = ({ text }: { text: string }) => sendOnce(() => send(text)).catch(explain);
  return (
    <Form
      isLoading={(!shown && !failure) || isSending}
      navigationTitle="Reply"
      actions={<Submit icon={Icon.Reply} title="Send Reply" onSubmit={submit} />}
    >
      <Form.Description title="To" text={[row.title, row.agent, describePlace(row)].filter(Boolean).join(" · ")} />
      <AgentSaid text={shown ? shown.reply : (row.question ?? row.reply)} />
      <Form.TextArea id="text" title="Your Reply" placeholder="The agent's next prompt" autoFocus />
      {failure && <Form.Description title="Failed" text={failure} />}
    </Form>
  );
}

/** A failure is shown by whoever awaits it, but React may drop a first reading unheard. */
function read({ id }: Row) {
  const reading = ask("show", { session: id });
  reading.catch(() => {});
  return reading;
}
