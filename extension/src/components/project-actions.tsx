import { Action, ActionPanel, getPreferenceValues, Icon, Keyboard } from "@raycast/api";
import type { Ended, Row } from "../../../shared/protocol";
import { describeProject } from "../../../shared/wording";
import { ask } from "../lib/companion";
import { showSuccess, withToast } from "../lib/feedback";
import { startSession } from "../lib/launch";

const { Common } = Keyboard.Shortcut;

/** What concerns a session's folder rather than the session. */
export function ProjectActions({ session, silenced }: { session: Row | Ended; silenced: string[] }) {
  const { cwd, host } = session;
  if (!cwd) return null;
  const project = describeProject(session);
  return (
    <ActionPanel.Submenu icon={Icon.Folder} title="Project" shortcut={{ modifiers: ["cmd", "shift"], key: "p" }}>
      {!host && (
        <>
          <OpenInEditor path={cwd} />
          <Action.Open title="Open Folder" target={cwd} shortcut={Common.Open} />
          <Action
            icon={Icon.Plus}
            title="Start Session Here"
            shortcut={Common.New}
            onAction={withToast(() => startSession(session))}
          />
        </>
      )}
      {project && <SilenceAction project={project} isSilenced={silenced.includes(project)} />}
    </ActionPanel.Submenu>
  );
}

export function SilenceAction({ project, isSilenced }: { project: string; isSilenced: boolean }) {
  async function toggle() {
    await ask("silence", { project, silenced: !isSilenced });
    if (isSilenced) await showSuccess(`${project} raises alerts again`);
    else await showSuccess(`Silenced ${project}`, "Its sessions are still listed and counted.");
  }
  return (
    <Action
      icon={isSilenced ? Icon.Bell : Icon.BellDisabled}
      title={`${isSilenced ? "Unsilence" : "Silence"} ${project}`}
      onAction={withToast(toggle)}
    />
  );
}

/** Until the user has set an editor, Raycast asks which app to use. */
export function OpenInEditor({ path }: { path: string }) {
  const { editor } = getPreferenceValues<Preferences.ShowWaitingAgents>();
  const props = { icon: Icon.Code, title: "Open in Editor", shortcut: Common.Edit };
  return editor ? (
    <Action.Open {...props} target={path} application={editor} />
  ) : (
    <Action.OpenWith {...props} path={path} />
  );
}
