import { Action, ActionPanel, getPreferenceValues, Icon, Keyboard } from "@raycast/api";
import { usePromise } from "@raycast/utils";
import type { Ended, Row } from "../../../shared/protocol";
import { ask } from "../lib/companion";
import { withProgress, withToast } from "../lib/feedback";
import { jumpTo, openSession } from "../lib/jump";
import { startSession } from "../lib/launch";

const { Common } = Keyboard.Shortcut;

export const jumping = (row: Row) => withProgress("Jumping…", () => jumpTo(row));

export const JumpAction = ({ row }: { row: Row }) => (
  <Action icon={Icon.Terminal} title="Jump to Session" onAction={jumping(row)} />
);

/** Raycast gives Cmd-Enter to the second action, so this one, which is harmless, is always second. */
export const ToggleDetails = ({ onAction }: { onAction(): void }) => (
  <Action icon={Icon.Sidebar} title="Toggle Details" shortcut={{ modifiers: ["cmd"], key: "d" }} onAction={onAction} />
);

export function PlaceActions({ session }: { session: Row | Ended }) {
  const { resumeCommand, cwd, host } = session;
  return (
    <ActionPanel.Section>
      {resumeCommand && (
        <Action.CopyToClipboard title="Copy Resume Command" content={resumeCommand} shortcut={Common.Copy} />
      )}
      {cwd && !host && (
        <>
          <OpenInEditor folder={cwd} />
          <Action.Open title="Open Folder" target={cwd} shortcut={Common.Open} />
          <Action
            icon={Icon.Plus}
            title="Start Session Here"
            shortcut={Common.New}
            onAction={withToast(() => startSession(session))}
          />
        </>
      )}
    </ActionPanel.Section>
  );
}

/** Until the user has set an editor, Raycast asks which app to use. */
function OpenInEditor({ folder }: { folder: string }) {
  const { editor } = getPreferenceValues<Preferences.ShowWaitingAgents>();
  const props = { icon: Icon.Code, title: "Open in Editor", shortcut: Common.Edit };
  return editor ? (
    <Action.Open {...props} target={folder} application={editor} />
  ) : (
    <Action.OpenWith {...props} path={folder} />
  );
}

/** Offered only if no terminal shows the session. Rows do not say so, so the companion is asked. */
export function OpenInTerminal({ row }: { row: Row }) {
  const { data } = usePromise(fetchReach, [row.id, row.note], { onError() {} });
  if (!data?.command) return null;
  return (
    <Action
      icon={Icon.AppWindow}
      title="Open in Terminal"
      shortcut={{ modifiers: ["cmd"], key: "t" }}
      onAction={withProgress("Opening a terminal…", () => openSession(row))}
    />
  );
}

/** The row's note is an unused argument, so that `usePromise` asks again when a terminal comes or goes. */
const fetchReach = (...[session]: [string, string?]) => ask("reach", { session });
