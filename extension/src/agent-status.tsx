import {
  getPreferenceValues,
  Icon,
  launchCommand,
  LaunchType,
  MenuBarExtra,
  openCommandPreferences,
} from "@raycast/api";
import { useCachedState } from "@raycast/utils";
import { useEffect } from "react";
import { NOT_RUNNING, toProblem } from "../../shared/errors";
import type { Problem } from "../../shared/protocol";
import { tally, type Tally } from "../../shared/sessions";
import { describeLimits } from "../../shared/wording";
import { MenuPause } from "./components/menu-pause";
import { MenuSessions } from "./components/menu-sessions";
import { useOneSnapshot } from "./hooks/use-one-snapshot";
import { startCompanion } from "./lib/companion";
import { withHud } from "./lib/feedback";
import { menuBarIcon } from "./lib/icons";

export default function AgentStatus() {
  const { hideAtZero, hideUnseen } = getPreferenceValues<Preferences.AgentStatus>();
  const { data: snapshot, error, isLoading, revalidate } = useOneSnapshot();

  // Only the figures are cached, so that the item does not blink while each run connects.
  const [lastTally, setLastTally] = useCachedState<Tally | null>("tally", null);
  useEffect(() => {
    if (snapshot || error) setLastTally(snapshot ? tally(snapshot.sessions) : null);
  }, [snapshot, error]);

  if (error) return <Unreachable problem={toProblem(error)} onStarted={revalidate} />;

  const figures = snapshot ? tally(snapshot.sessions) : lastTally;
  if (!figures) return <MenuBarExtra isLoading icon={menuBarIcon("offline")} />;
  const unseen = hideUnseen ? 0 : figures.unseen;
  if (hideAtZero && !figures.waiting && !unseen && !snapshot?.problems.length) {
    return isLoading ? <MenuBarExtra isLoading /> : null;
  }

  return (
    <MenuBarExtra
      isLoading={isLoading}
      icon={menuBarIcon(figures.icon)}
      title={unseen ? `${figures.waiting} (${unseen})` : `${figures.waiting}`}
      tooltip={`Beckon: ${figures.waiting} waiting, ${figures.unseen} unseen`}
    >
      {snapshot && <MenuSessions rows={snapshot.sessions} />}
      <MenuBarExtra.Section>
        {describeLimits(snapshot?.limits ?? []).map((line) => (
          <MenuBarExtra.Item key={line} icon={Icon.Gauge} title={line} />
        ))}
        {snapshot?.problems.map(({ message, remedy }) => (
          <MenuBarExtra.Item key={message} icon={Icon.Warning} title={message} tooltip={remedy} />
        ))}
        <MenuBarExtra.Item
          icon={Icon.List}
          title="Show Waiting Agents"
          onAction={withHud(() => launchCommand({ name: "show-waiting-agents", type: LaunchType.UserInitiated }))}
        />
        {snapshot && <MenuPause pausedUntil={snapshot.pausedUntil} onChange={revalidate} />}
        <MenuBarExtra.Item icon={Icon.Gear} title="Configure Command" onAction={openCommandPreferences} />
      </MenuBarExtra.Section>
    </MenuBarExtra>
  );
}

function Unreachable({ problem, onStarted }: { problem: Problem; onStarted(): unknown }) {
  return (
    <MenuBarExtra icon={menuBarIcon("offline")} title="?" tooltip={problem.message}>
      <MenuBarExtra.Item title={problem.message} />
      <MenuBarExtra.Item title={problem.remedy} />
      {problem.code === NOT_RUNNING && (
        <MenuBarExtra.Item
          icon={Icon.Play}
          title="Start Beckon"
          onAction={withHud(() => startCompanion().then(onStarted))}
        />
      )}
    </MenuBarExtra>
  );
}
