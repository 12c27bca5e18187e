import { Action, ActionPanel, Form, Icon, Keyboard, showToast, Toast } from "@raycast/api";
import { useEffect, useRef, useState } from "react";
import { BeckonError, toProblem } from "../../../shared/errors";
import type { Result } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { printable } from "../../../shared/text";
import { describeAgent, describePlace } from "../../../shared/wording";
import { DELIVERIES, type Delivery, type Message } from "../../../shared/work";
import { useExchange } from "../hooks/use-exchange";
import { useSendOnce } from "../hooks/use-send-once";
import { useSession } from "../hooks/use-session";
import { ask } from "../lib/companion";
import { copy, showProgress, showSuccess, withToast } from "../lib/feedback";
import { isLive } from "../lib/filter";
import { jumpTo } from "../lib/jump";
import { describeFailure } from "../lib/remedies";
import { actOn, select } from "../lib/selection";
import { AgentSaid } from "./form-parts";

interface Way {
  action: { title: string; icon: Icon; shortcut?: Keyboard.Shortcut };
  does: string;
  /** The toast while the text waits in the outbox. */
  pending: string;
}

const WAYS: Record<Delivery, Way> = {
  steer: {
    action: { title: "Send Now", icon: Icon.Bolt },
    does: "the agent reads it at its next step.",
    pending: "On its way into the turn",
  },
  queue: {
    action: { title: "Send When Finished", icon: Icon.Clock, shortcut: { modifiers: ["cmd", "shift"], key: "f" } },
    does: "it waits until this turn has ended.",
    pending: "To be sent when the turn has ended",
  },
  interrupt: {
    action: { title: "Interrupt and Send", icon: Icon.Stop, shortcut: { modifiers: ["cmd", "shift"], key: "i" } },
    does: "it stops this turn, and starts the next.",
    pending: "Interrupted, and sending",
  },
};

interface Props {
  first: Row;
  /** A message of the outbox, which stays there until the form is sent. */
  replaces?: Message;
  onSent?(): void;
}

/**
 * A reply to a session at rest, or a message to one at work. Its actions follow the session, and its text stays.
 * The form has no `enableDrafts` and its field no `storeValue`, since Raycast keeps both on disk.
 */
export function ReplyForm({ first, replaces, onSent }: Props) {
  const { session, problem } = useSession(first);
  const row = session && isLive(session) ? session : undefined;
  const ways = DELIVERIES.filter((delivery) => row?.deliveries?.includes(delivery));
  // It is read once, so that the turn that the text names, and a reply above the field, do not change meanwhile.
  const [reading, setReading] = useState(() => read(first));
  const [shown, setShown] = useState<Result<"show">>();
  const { exchange: latest } = useExchange(row ?? first);
  const { isSending, sendOnce } = useSendOnce();
  const [failure, setFailure] = useState<string>();
  const toWithdraw = useRef(replaces?.id);
  useEffect(() => {
    reading.then(setShown, (error: unknown) => setFailure(describeFailure(error)));
  }, [reading]);

  async function withdraw() {
    if (toWithdraw.current) await ask("withdraw", { session: first.id, message: toWithdraw.current });
    toWithdraw.current = undefined;
  }

  async function send(text: string, delivery?: Delivery) {
    await showProgress("Sending…");
    const { session, turn } = await reading;
    if (first.state === "idle" && session.state !== "idle" && !delivery)
      throw new BeckonError("later-turn", "That session had begun a later turn.", "Read what it says now.");
    await withdraw();
    const { status } = await actOn("reply", { session: first.id, text, turn, delivery });
    onSent?.();
    const sent = delivery ? "Sent the message" : "Replied";
    await showSuccess(delivery && status === "pending" ? WAYS[delivery].pending : sent, first.title);
  }

  async function explain(error: unknown) {
    const { code, message } = toProblem(error);
    // The user now knows that the old message has gone to the agent, and may send the new text as well.
    if (code === "too-late") toWithdraw.current = undefined;
    if (code === "later-turn" || !shown) setReading(read(first));
    // A toast is one line, and soon gone, so the form says it too.
    setFailure(describeFailure(error));
    const primaryAction = { title: "Jump to Session", onAction: withToast(() => jumpTo(first, select)) };
    await showToast({ style: Toast.Style.Failure, title: "Could not send it", message, primaryAction });
  }

  const submit =
    (delivery?: Delivery) =>
    ({ text }: { text: string }) =>
      sendOnce(() => send(text, delivery)).catch(explain);
  const wayAction = (way: Delivery) => <Action.SubmitForm key={way} {...WAYS[way].action} onSubmit={submit(way)} />;
  const isAtWork = (shown?.session ?? first).state !== "idle";
  const reply = shown ? shown.reply : (first.question ?? first.reply);
  const note = row ? noteOn(row, ways, isAtWork) : `${problem?.message ?? "That session has ended."} Copy your text.`;
  return (
    <Form
      isLoading={(!shown && !failure) || isSending}
      navigationTitle={first.replyable ? "Reply" : "Send Message"}
      actions={
        <ActionPanel>
          {row && !ways.length && <Action.SubmitForm icon={Icon.Reply} title="Send Reply" onSubmit={submit()} />}
          {ways.filter((way) => way !== "interrupt").map(wayAction)}
          {/* Raycast gives keys to the first two actions, and the ways change with the session: no slip may interrupt. */}
          <Action.SubmitForm
            icon={Icon.Clipboard}
            title="Copy Text"
            shortcut={Keyboard.Shortcut.Common.Copy}
            onSubmit={({ text }: { text: string }) => withToast(() => copy(text, "text"))()}
          />
          {ways.includes("interrupt") && wayAction("interrupt")}
        </ActionPanel>
      }
    >
      <Form.Description
        title="To"
        text={[first.title, describeAgent(first), describePlace(first)].filter(Boolean).join(" · ")}
      />
      <AgentSaid text={isAtWork ? (latest?.said ?? latest?.reply) : reply} />
      <Form.TextArea
        id="text"
        title={first.replyable ? "Your Reply" : "Your Message"}
        placeholder={first.replyable ? "The agent's next prompt" : "What the agent should know or do"}
        defaultValue={replaces?.text}
        autoFocus
      />
      {note && <Form.Description text={note} />}
      {ways.includes("steer") && shown?.steerWarning && (
        <Form.Description title="If You Send Now" text={printable(shown.steerWarning)} />
      )}
      {failure && <Form.Description title="Failed" text={failure} />}
    </Form>
  );
}

function noteOn({ state }: Row, ways: Delivery[], wasAtWork: boolean): string | undefined {
  if (state === "idle") return wasAtWork ? "The turn has ended, so your text will be the next prompt." : undefined;
  const lines = ways.map((way) => `${WAYS[way].action.title}: ${WAYS[way].does}`);
  return [...(state === "waiting" ? ["The agent is waiting for an answer, which this is not."] : []), ...lines].join(
    "\n",
  );
}

/** A failure is shown by whoever awaits it, but React may drop a first reading unheard. */
function read({ id }: Row) {
  const reading = ask("show", { session: id });
  reading.catch(() => {});
  return reading;
}
