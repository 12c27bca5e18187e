import { Action, ActionPanel, Color, Icon, Keyboard, List, type Image } from "@raycast/api";
import { createContext, useContext, type ReactNode } from "react";
import type { Change } from "../../../../shared/steps";
import type { Overview } from "../../../../shared/manage";
import { withoutControls } from "../../../../shared/text";
import { perform, withToast } from "../../lib/feedback";
import { titleOf } from "../../lib/remedies";

/** Reads the overview again. A view that is pushed lies outside this context, and is handed the function. */
export const Reload = createContext(() => {});

export type SectionProps = { overview: Overview };

export type Status = [text: string, color: Color];
export const onOrOff = (isOn: boolean): Status => (isOn ? ["On", Color.Green] : ["Off", Color.SecondaryText]);

type RowProps = {
  id: string;
  icon: Image.Source;
  title: string;
  subtitle?: string;
  status?: Status;
  children?: ReactNode;
};

export function Row({ id, icon, title, subtitle = "", status, children }: RowProps) {
  const reload = useContext(Reload);
  return (
    <List.Item
      id={id}
      icon={{ source: icon, tintColor: status?.[1] }}
      title={withoutControls(title)}
      subtitle={{ value: withoutControls(subtitle), tooltip: withoutControls(subtitle) }}
      // Raycast does not search subtitles.
      keywords={withoutControls(subtitle).match(/[\p{L}\d]+/gu) ?? []}
      accessories={status && [{ tag: { value: status[0], color: status[1] } }]}
      actions={
        <ActionPanel>
          {children}
          <Action
            icon={Icon.ArrowClockwise}
            title="Check Again"
            shortcut={Keyboard.Shortcut.Common.Refresh}
            onAction={reload}
          />
        </ActionPanel>
      }
    />
  );
}

type QuickProps = { icon: Icon; action: Change; toasts: [doing: string, done: string] };

/** An action that is carried out at once, with no plan. */
export function QuickAction({ icon, action, toasts }: QuickProps) {
  const reload = useContext(Reload);
  return (
    <Action
      icon={icon}
      title={titleOf(action)}
      onAction={withToast(() => perform(action, ...toasts).finally(reload))}
    />
  );
}
