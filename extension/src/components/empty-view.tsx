import { Action, ActionPanel, Icon, List, openExtensionPreferences } from "@raycast/api";
import type { ReactNode } from "react";
import { NOT_RUNNING } from "../../../shared/errors";
import type { Problem } from "../../../shared/protocol";
import { showProgress, showSuccess, withToast } from "../lib/feedback";
import { startSession } from "../lib/launch";
import { explain, MANAGE, needsSetup } from "../lib/remedies";
import { SetUpAction } from "./manage/plan-form";
import { SilenceAction } from "./project-actions";

interface Props {
  problem?: Problem;
  hasSessions: boolean;
  silenced: string[];
}

export function EmptyView({ problem, hasSessions, silenced }: Props) {
  if (problem && needsSetup(problem)) {
    return (
      <List.EmptyView
        icon={Icon.Bell}
        title="Welcome to Beckon"
        description="Press Enter to choose the agents that it follows. You will see what changes before anything does."
        actions={<Actions first={<SetUpAction />} />}
      />
    );
  }
  if (problem) {
    const { message, remedy, fix } = explain(problem);
    const start = problem.code === NOT_RUNNING && fix;
    async function run() {
      await showProgress("Starting Beckon");
      await fix?.run();
      await showSuccess("Beckon is running");
    }
    return (
      <List.EmptyView
        icon={Icon.Plug}
        title={message}
        description={start ? "Press Enter to start it." : remedy}
        actions={
          <Actions first={start && <Action icon={start.icon} title={start.title} onAction={withToast(run)} />} />
        }
      />
    );
  }
  if (hasSessions)
    return (
      <List.EmptyView
        icon={Icon.MagnifyingGlass}
        title="No session matches"
        description="Change the search or the filter."
      />
    );
  const startAgent = withToast(startSession);
  return (
    <List.EmptyView
      icon={Icon.Terminal}
      title="No agent sessions"
      description="Press Enter to start one. If one is running already, connect its agent in Manage Beckon."
      actions={
        <Actions first={<Action icon={Icon.Plus} title="Start Agent Session" onAction={startAgent} />}>
          {silenced.map((project) => (
            <SilenceAction key={project} project={project} isSilenced />
          ))}
        </Actions>
      }
    />
  );
}

function Actions({ first, children }: { first: ReactNode; children?: ReactNode }) {
  return (
    <ActionPanel>
      {first}
      <Action icon={MANAGE.icon} title={MANAGE.title} onAction={withToast(MANAGE.run)} />
      <Action icon={Icon.Gear} title="Open Extension Preferences" onAction={openExtensionPreferences} />
      {children}
    </ActionPanel>
  );
}
