import { getPreferenceValues, Icon, Keyboard, MenuBarExtra, openCommandPreferences } from "@raycast/api";
import type { Problem } from "../../shared/protocol";
import { isUnseenDeath, tally } from "../../shared/sessions";
import { describeCount, NO_COUNT } from "../../shared/wording";
import { MenuPause } from "./components/menu-pause";
import { MenuDeaths, MenuEnded, MenuSessions } from "./components/menu-sessions";
import { useMenuState } from "./hooks/use-menu-state";
import { clockTime } from "./lib/clock-time";
import { markSeen } from "./lib/companion";
import { withHud } from "./lib/feedback";
import { menuBarIcon } from "./lib/icons";
import { openList, startSession } from "./lib/launch";
import { explain, MANAGE, type Fix } from "./lib/remedies";
import { MARK_ALL_SEEN } from "./lib/shortcuts";
import { describeUsage } from "./lib/usage";

const { Common } = Keyboard.Shortcut;

export default function AgentStatus() {
  const { hideAtZero, hideUnseen } = getPreferenceValues<Preferences.AgentStatus>();
  const [state, refresh] = useMenuState();
  if (state.problem) return <Unreachable problem={state.problem} onFixed={refresh} />;

  const { sessions, ended, limits, problems, pausedUntil } = state.snapshot;
  const deaths = ended.filter(isUnseenDeath);
  const unseenRows = [...sessions.filter((row) => row.unseen), ...deaths];
  const markAllSeen = () => markSeen(unseenRows).finally(refresh);
  const figures = tally(sessions, ended);
  const unseen = hideUnseen ? 0 : figures.unseen;
  if (hideAtZero && !figures.waiting && !unseen && !deaths.length && !problems.length && !pausedUntil) return null;
  const pause = pausedUntil ? `. Alerts are paused until ${clockTime(pausedUntil)}` : "";

  return (
    <MenuBarExtra
      icon={menuBarIcon(figures.icon, !!pausedUntil)}
      title={describeCount(figures.waiting, unseen)}
      tooltip={`Beckon: ${figures.waiting} waiting, ${figures.unseen} unseen${pause}`}
    >
      <MenuSessions rows={sessions} onChange={refresh} />
      <MenuDeaths deaths={deaths} onChange={refresh} />
      <MenuBarExtra.Section>
        {unseenRows.length > 0 && (
          <HudItem icon={Icon.Eye} title="Mark All as Seen" shortcut={MARK_ALL_SEEN} run={markAllSeen} />
        )}
        <MenuEnded ended={ended.filter((each) => !isUnseenDeath(each))} />
      </MenuBarExtra.Section>
      <MenuBarExtra.Section>
        {describeUsage(limits).map(({ line, ring }) => (
          <MenuBarExtra.Item key={line} icon={ring} title={line} />
        ))}
        {problems.map(explain).map(({ message, remedy, fix = MANAGE }) => (
          <HudItem key={message} icon={Icon.Warning} title={message} tooltip={remedy} run={fix.run} />
        ))}
      </MenuBarExtra.Section>
      <MenuBarExtra.Section>
        <HudItem icon={Icon.List} title="Show Waiting Agents" shortcut={Common.Open} run={openList} />
        <HudItem icon={Icon.Plus} title="Start Agent Session" shortcut={Common.New} run={startSession} />
        <MenuPause pausedUntil={pausedUntil} onChange={refresh} />
      </MenuBarExtra.Section>
      <MenuBarExtra.Section>
        <ManageItem />
        <MenuBarExtra.Item icon={Icon.Gear} title="Configure Command" onAction={openCommandPreferences} />
      </MenuBarExtra.Section>
    </MenuBarExtra>
  );
}

/** An item whose failure is shown as a HUD. */
const HudItem = ({ run, ...look }: Pick<Fix, "run"> & MenuBarExtra.Item.Props) => (
  <MenuBarExtra.Item {...look} onAction={withHud(run)} />
);

const ManageItem = () => <HudItem {...MANAGE} shortcut={{ modifiers: ["cmd"], key: "m" }} />;

function Unreachable({ problem, onFixed }: { problem: Problem; onFixed(): unknown }) {
  const { message, remedy, fix = MANAGE } = explain(problem);
  return (
    <MenuBarExtra icon={menuBarIcon("offline")} title={NO_COUNT} tooltip={message}>
      <MenuBarExtra.Item title={message} tooltip={remedy} />
      <HudItem icon={fix.icon} title={fix.title} run={() => fix.run().then(onFixed)} />
      {fix.run !== MANAGE.run && <ManageItem />}
    </MenuBarExtra>
  );
}
