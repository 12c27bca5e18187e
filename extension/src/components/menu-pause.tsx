import { Icon, MenuBarExtra } from "@raycast/api";
import { clockTime } from "../lib/clock-time";
import { ask } from "../lib/companion";
import { withHud } from "../lib/feedback";

const MINUTES = { "For 15 Minutes": 15, "For 1 Hour": 60, "For 8 Hours": 480 };

export function MenuPause({ pausedUntil, onChange }: { pausedUntil?: number; onChange(): unknown }) {
  const pause = (minutes: number) => withHud(() => ask("pause", { seconds: minutes * 60 }).then(onChange));
  return pausedUntil ? (
    <MenuBarExtra.Item
      icon={Icon.Bell}
      title="Resume Alerts"
      subtitle={`Paused until ${clockTime(pausedUntil)}`}
      onAction={pause(0)}
    />
  ) : (
    <MenuBarExtra.Submenu icon={Icon.BellDisabled} title="Pause Alerts">
      {Object.entries(MINUTES).map(([title, minutes]) => (
        <MenuBarExtra.Item key={title} title={title} onAction={pause(minutes)} />
      ))}
    </MenuBarExtra.Submenu>
  );
}
