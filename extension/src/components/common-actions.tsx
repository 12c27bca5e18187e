import { Action, Icon } from "@raycast/api";
import { usePromise } from "@raycast/utils";
import type { Ended, Row } from "../../../shared/protocol";
import type { Work } from "../hooks/use-work";
import { ask } from "../lib/companion";
import { withProgress } from "../lib/feedback";
import { isLive } from "../lib/filter";
import { jumpTo, openSession } from "../lib/jump";
import { select } from "../lib/selection";

export const canGoToSession = (session: Row | Ended, { cannotResume }: Work): boolean =>
  isLive(session) || (!!session.resumeCommand && !cannotResume);

/** Jump to Session, or Resume if the session has ended. */
export function GoToSession({ session }: { session: Row | Ended }) {
  if (isLive(session)) {
    const jump = withProgress("Jumping…", () => jumpTo(session, select));
    return <Action icon={Icon.Terminal} title="Jump to Session" onAction={jump} />;
  }
  return <Action icon={Icon.Play} title="Resume" onAction={withProgress("Resuming…", () => openSession(session))} />;
}

/** Raycast gives Cmd-Enter to the second action, so this one, which is harmless, is always second. */
export const ToggleDetails = ({ onAction }: { onAction(): void }) => (
  <Action icon={Icon.Sidebar} title="Toggle Details" shortcut={{ modifiers: ["cmd"], key: "d" }} onAction={onAction} />
);

/** Offered only if no terminal shows the session. Rows do not say so, so the companion is asked. */
export function OpenInTerminal({ row }: { row: Row }) {
  const { data } = usePromise(fetchReach, [row.id, row.note], { onError() {} });
  if (!data?.command) return null;
  return (
    <Action
      icon={Icon.AppWindow}
      title="Open in Terminal"
      shortcut={{ modifiers: ["cmd"], key: "t" }}
      onAction={withProgress("Opening a terminal…", () => openSession(row, select))}
    />
  );
}

/** The row's note is an unused argument, so that `usePromise` asks again when a terminal comes or goes. */
const fetchReach = (...[session]: [string, string?]) => ask("reach", { session });
