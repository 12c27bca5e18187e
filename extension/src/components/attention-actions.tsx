import { Action, ActionPanel, Icon } from "@raycast/api";
import type { Row } from "../../../shared/protocol";
import { clockTime } from "../lib/clock-time";
import { ask } from "../lib/companion";
import { showSuccess, withToast } from "../lib/feedback";
import { PAUSE_MINUTES, pauseAlerts } from "../lib/pause";
import { MARK_ALL_SEEN, PAUSE } from "../lib/shortcuts";

const SNOOZE_MINUTES = { "For 5 Minutes": 5, "For 15 Minutes": 15, "For 1 Hour": 60, "For 4 Hours": 240 };

/** The actions that change whether a session is counted. `onMarkAllSeen` is missing when nothing is unseen. */
export function AttentionActions({ row, onMarkAllSeen }: { row: Row; onMarkAllSeen?(): Promise<void> }) {
  const { id: session, state, muted, unseen, unconfirmed, snoozedUntil } = row;
  const snooze = (minutes: number) => withToast(() => ask("snooze", { session, seconds: minutes * 60 }));
  return (
    <ActionPanel.Section>
      {unconfirmed && (
        <Action
          icon={Icon.Check}
          title="Not Waiting Any More"
          shortcut={{ modifiers: ["cmd", "shift"], key: "w" }}
          onAction={withToast(() => ask("dismiss", { session }))}
        />
      )}
      {unseen && <MarkAsSeen session={session} />}
      {onMarkAllSeen && (
        <Action icon={Icon.Eye} title="Mark All as Seen" shortcut={MARK_ALL_SEEN} onAction={withToast(onMarkAllSeen)} />
      )}
      {state === "waiting" && (
        <ActionPanel.Submenu icon={Icon.Moon} title="Snooze" shortcut={{ modifiers: ["cmd", "opt"], key: "s" }}>
          {snoozedUntil !== undefined && <Action icon={Icon.Bell} title="End Snooze" onAction={snooze(0)} />}
          {Object.entries(SNOOZE_MINUTES).map(([title, minutes]) => (
            <Action key={title} icon={Icon.Clock} title={title} onAction={snooze(minutes)} />
          ))}
        </ActionPanel.Submenu>
      )}
      <Action
        icon={muted ? Icon.Bell : Icon.BellDisabled}
        title={muted ? "Unmute" : "Mute Until Next Prompt"}
        shortcut={{ modifiers: ["cmd", "shift"], key: "m" }}
        onAction={withToast(() => ask("mute", { session, muted: !muted }))}
      />
    </ActionPanel.Section>
  );
}

export const MarkAsSeen = ({ session }: { session: string }) => (
  <Action
    icon={Icon.Eye}
    title="Mark as Seen"
    shortcut={{ modifiers: ["cmd", "shift"], key: "e" }}
    onAction={withToast(() => ask("markSeen", { session }))}
  />
);

export const PauseAction = ({ isPaused }: { isPaused: boolean }) =>
  isPaused ? (
    <Action icon={Icon.Play} title="Resume Alerts" shortcut={PAUSE} onAction={pause(0)} />
  ) : (
    <ActionPanel.Submenu icon={Icon.Pause} title="Pause Alerts" shortcut={PAUSE}>
      {Object.entries(PAUSE_MINUTES).map(([title, minutes]) => (
        <Action key={title} icon={Icon.Clock} title={title} onAction={pause(minutes)} />
      ))}
    </ActionPanel.Submenu>
  );

const pause = (minutes: number) =>
  withToast(async () => {
    const until = await pauseAlerts(minutes);
    await showSuccess(until ? `Paused alerts until ${clockTime(until)}` : "Resumed alerts");
  });
