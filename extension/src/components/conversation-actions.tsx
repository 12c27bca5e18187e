import { Action, ActionPanel, Icon } from "@raycast/api";
import { BeckonError } from "../../../shared/errors";
import type { Ended, Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import type { Message } from "../../../shared/work";
import type { LiveWork } from "../hooks/use-work";
import { copy, showSuccess, withToast } from "../lib/feedback";
import { isLive } from "../lib/filter";
import { actOn } from "../lib/selection";
import { ReplyForm } from "./reply-form";

/** A session that waits wants its answer first. */
const takesText = ({ replyable, state, deliveries }: Row) => replyable || (state === "running" && !!deliveries?.length);

export function ReplyAction({ row, onReplied }: { row: Row; onReplied(): void }) {
  if (!takesText(row)) return null;
  return (
    <Action.Push
      icon={Icon.Reply}
      title={row.replyable ? "Reply" : "Send Message"}
      shortcut={{ modifiers: ["cmd", "shift"], key: "r" }}
      target={<ReplyForm first={row} onSent={row.replyable ? onReplied : undefined} />}
    />
  );
}

export function CopyReply({ session }: { session: Row | Ended }) {
  async function copyReply() {
    const { reply } = await actOn(isLive(session) ? "show" : "showEnded", { session: session.id });
    if (!reply) throw new BeckonError("no-reply", "Beckon has no reply from that session.", "Jump to it to read it.");
    await copy(reply, "reply");
  }
  return (
    <Action
      icon={Icon.Clipboard}
      title="Copy Reply"
      shortcut={{ modifiers: ["cmd", "opt"], key: "r" }}
      onAction={withToast(copyReply)}
    />
  );
}

/** The messages that the agent does not have, and that Beckon can still give back. */
export function OutboxActions({ session, work }: { session: Row | Ended; work: LiveWork }) {
  const messages = work.outbox?.filter(({ isWithdrawable }) => isWithdrawable) ?? [];
  if (!messages.length) return null;

  async function takeBack({ id, text }: Message) {
    await actOn("withdraw", { session: session.id, message: id }).finally(work.refresh);
    if (text) await copy(text, "message, and took it back");
    else await showSuccess("Dismissed the notice");
  }

  return (
    <ActionPanel.Submenu icon={Icon.Tray} title="Unsent Messages" shortcut={{ modifiers: ["cmd"], key: "u" }}>
      {messages.map((message) => (
        <ActionPanel.Section key={message.id} title={excerpt(message.text, 60) || undefined}>
          {message.text && isLive(session) && takesText(session) && (
            <Action.Push
              icon={Icon.Pencil}
              title="Edit and Send"
              target={<ReplyForm first={session} replaces={message} onSent={work.refresh} />}
            />
          )}
          <Action
            icon={Icon.Undo}
            title={message.text ? "Take Back and Copy" : "Dismiss"}
            onAction={withToast(() => takeBack(message))}
          />
        </ActionPanel.Section>
      ))}
    </ActionPanel.Submenu>
  );
}
