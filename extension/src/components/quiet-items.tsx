import { Action, ActionPanel, Icon, List } from "@raycast/api";
import { clockTime } from "../lib/clock-time";
import { showSuccess, withToast } from "../lib/feedback";
import { literalLines } from "../lib/markdown";
import { pauseAlerts } from "../lib/pause";
import { PAUSE } from "../lib/shortcuts";
import { SilenceAction } from "./project-actions";

export function PausedItem({ id, until }: { id: string; until: number }) {
  const title = `Alerts are paused until ${clockTime(until)}`;
  const resume = withToast(() => pauseAlerts(0).then(() => showSuccess("Resumed alerts")));
  return (
    <List.Item
      id={id}
      icon={Icon.Pause}
      title={title}
      detail={<List.Item.Detail markdown={literalLines(`${title}. Sessions are still listed and counted.`)} />}
      actions={
        <ActionPanel>
          <Action icon={Icon.Play} title="Resume Alerts" shortcut={PAUSE} onAction={resume} />
        </ActionPanel>
      }
    />
  );
}

export const SilencedItem = ({ id, project }: { id: string; project: string }) => (
  <List.Item
    id={id}
    icon={Icon.BellDisabled}
    title={`${project} is silenced`}
    detail={
      <List.Item.Detail
        markdown={literalLines(`${project} raises no alerts. Its sessions are still listed and counted.`)}
      />
    }
    actions={
      <ActionPanel>
        <SilenceAction project={project} isSilenced />
      </ActionPanel>
    }
  />
);
