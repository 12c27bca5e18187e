import { Action, ActionPanel, Icon } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import { withToast } from "../lib/feedback";
import { isLive } from "../lib/filter";
import { actOn } from "../lib/selection";
import { MARK_ALL_SEEN } from "../lib/shortcuts";

const SNOOZE_MINUTES = { "For 5 Minutes": 5, "For 15 Minutes": 15, "For 1 Hour": 60, "For 4 Hours": 240 };

interface SeenProps {
  session: Row | Ended;
  /** Missing when no other session is unseen. */
  onNextUnread?(): void;
  onMarkAllSeen?(): Promise<void>;
}

export function SeenActions({ session, onNextUnread, onMarkAllSeen }: SeenProps) {
  const { id, unseen } = session;
  const hasResult = !isLive(session) || ["finished", "failed"].includes(session.reason);
  async function markSeen() {
    await actOn("markSeen", { session: id });
    onNextUnread?.();
  }
  return (
    <>
      {unseen && (
        <Action
          icon={Icon.Eye}
          title="Mark as Seen"
          shortcut={{ modifiers: ["cmd", "shift"], key: "e" }}
          onAction={withToast(markSeen)}
        />
      )}
      {onNextUnread && (
        <Action
          icon={Icon.ArrowDown}
          title="Next Unread"
          shortcut={{ modifiers: ["cmd"], key: "j" }}
          onAction={onNextUnread}
        />
      )}
      {!unseen && hasResult && (
        <Action
          icon={Icon.EyeDisabled}
          title="Mark as Unseen"
          shortcut={{ modifiers: ["cmd", "shift"], key: "u" }}
          onAction={withToast(() => actOn("markUnseen", { session: id }))}
        />
      )}
      {unseen && onNextUnread && onMarkAllSeen && (
        <Action icon={Icon.Eye} title="Mark All as Seen" shortcut={MARK_ALL_SEEN} onAction={withToast(onMarkAllSeen)} />
      )}
    </>
  );
}

export const NotWaiting = ({ row }: { row: Row }) => (
  <Action
    icon={Icon.Check}
    title="Not Waiting Any More"
    shortcut={{ modifiers: ["cmd", "shift"], key: "w" }}
    onAction={withToast(() => actOn("dismiss", { session: row.id }))}
  />
);

/** Only a wait can be snoozed for a time. A snooze until the next prompt is what the protocol calls a mute. */
export function SnoozeActions({ row }: { row: Row }) {
  const { id: session, state, muted, snoozedUntil } = row;
  const snooze = (minutes: number) => withToast(() => actOn("snooze", { session, seconds: minutes * 60 }));
  const untilPrompt = (title: string) => (
    <Action
      icon={muted ? Icon.Bell : Icon.Moon}
      title={title}
      shortcut={{ modifiers: ["cmd", "shift"], key: "m" }}
      onAction={withToast(() => actOn("mute", { session, muted: !muted }))}
    />
  );
  if (muted) return untilPrompt("End Snooze");
  if (state !== "waiting") return untilPrompt("Snooze Until Next Prompt");
  return (
    <ActionPanel.Submenu icon={Icon.Moon} title="Snooze" shortcut={{ modifiers: ["cmd", "opt"], key: "s" }}>
      {snoozedUntil !== undefined && <Action icon={Icon.Bell} title="End Snooze" onAction={snooze(0)} />}
      {Object.entries(SNOOZE_MINUTES).map(([title, minutes]) => (
        <Action key={title} icon={Icon.Clock} title={title} onAction={snooze(minutes)} />
      ))}
      {untilPrompt("Until Next Prompt")}
    </ActionPanel.Submenu>
  );
}
