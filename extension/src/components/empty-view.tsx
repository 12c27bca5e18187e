import { Action, ActionPanel, Icon, List, openExtensionPreferences } from "@raycast/api";
import { NOT_RUNNING } from "../../../shared/errors";
import type { Problem } from "../../../shared/protocol";
import { startCompanion } from "../lib/companion";
import { withToast } from "../lib/feedback";

export function EmptyView({ problem, hasSessions }: { problem?: Problem; hasSessions: boolean }) {
  if (problem) {
    return (
      <List.EmptyView
        icon={Icon.Plug}
        title={problem.message}
        description={problem.remedy}
        actions={
          <ActionPanel>
            {problem.code === NOT_RUNNING && (
              <Action icon={Icon.Play} title="Start Beckon" onAction={withToast(startCompanion)} />
            )}
            <Action icon={Icon.Gear} title="Open Extension Preferences" onAction={openExtensionPreferences} />
          </ActionPanel>
        }
      />
    );
  }
  return hasSessions ? (
    <List.EmptyView
      icon={Icon.MagnifyingGlass}
      title="No session matches"
      description="Change the search or the state filter."
    />
  ) : (
    <List.EmptyView
      icon={Icon.Terminal}
      title="No agent sessions"
      description="Start an agent in a terminal. If one is running already, run `beckon doctor`."
    />
  );
}
