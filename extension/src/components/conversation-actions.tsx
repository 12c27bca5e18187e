import { Action, ActionPanel, confirmAlert, Icon, type Keyboard } from "@raycast/api";
import { BeckonError } from "../../../shared/errors";
import type { Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { ask } from "../lib/companion";
import { confirmDestructive, copy, showProgress, showSuccess, withToast } from "../lib/feedback";
import { describeFailure } from "../lib/remedies";
import { jumping } from "./common-actions";
import { ReplyForm } from "./reply-form";

const REPLY = {
  icon: Icon.Reply,
  title: "Reply",
  shortcut: { modifiers: ["cmd", "shift"], key: "r" } satisfies Keyboard.Shortcut,
};

/** Reply and Interrupt are there also where they cannot work, so that their keys say why. */
export function ConversationActions({ row, onReplied }: { row: Row; onReplied(): void }) {
  return (
    <ActionPanel.Section>
      {row.replyable ? (
        <Action.Push {...REPLY} target={<ReplyForm row={row} onSent={onReplied} />} />
      ) : (
        <Action {...REPLY} onAction={withToast(() => offerJump(row, "Cannot reply from here", "cannotReply"))} />
      )}
      {row.state !== "running" && (
        <Action
          icon={Icon.Clipboard}
          title="Copy Reply"
          shortcut={{ modifiers: ["cmd", "opt"], key: "r" }}
          onAction={withToast(() => copyReply(row))}
        />
      )}
      <Action
        icon={Icon.Stop}
        title="Interrupt"
        style={Action.Style.Destructive}
        shortcut={{ modifiers: ["ctrl"], key: "c" }}
        onAction={withToast(() =>
          row.interruptible ? interrupt(row) : offerJump(row, "Cannot interrupt from here", "cannotInterrupt"),
        )}
      />
    </ActionPanel.Section>
  );
}

async function copyReply({ id }: Row) {
  const { reply } = await ask("show", { session: id });
  if (!reply) throw new BeckonError("no-reply", "Beckon has no reply from that session.", "Jump to it to read it.");
  await copy(reply, "reply");
}

async function interrupt({ id, title }: Row) {
  const question = `Interrupt ${excerpt(title, 40)}?`;
  const message = "The agent stops its turn, and waits for your next prompt.";
  if (!(await confirmDestructive("Interrupt", { icon: Icon.Stop, title: question, message }))) return;
  await showProgress("Interrupting…");
  await ask("interrupt", { session: id });
  await showSuccess("Interrupted", title);
}

/** In an alert, since a toast would cut the reason off. */
async function offerJump(row: Row, title: string, reason: "cannotReply" | "cannotInterrupt") {
  const message = await ask("show", { session: row.id }).then(
    (shown) => shown[reason] ?? "That session has just changed. Try again.",
    describeFailure,
  );
  if (await confirmAlert({ title, message, primaryAction: { title: "Jump to Session" } })) await jumping(row)();
}
