import { Action, ActionPanel, Color, Icon, Keyboard, List, type Image } from "@raycast/api";
import type { ReactNode } from "react";
import type { Change } from "../../../../shared/actions";
import type { Overview } from "../../../../shared/manage";
import { withoutControls } from "../../../../shared/text";
import { withToast } from "../../lib/feedback";
import { perform } from "../../lib/progress";

/** What each section of Manage Beckon is given. `onChange` reads the overview again. */
export type SectionProps = { overview: Overview; onChange(): void };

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

export function Row({ id, icon, title, subtitle = "", status, children, onChange }: RowProps & { onChange(): void }) {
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
            onAction={onChange}
          />
        </ActionPanel>
      }
    />
  );
}

type QuickProps = { icon: Icon; title: string; action: Change; toasts: [doing: string, done: string] };

/** An action that is carried out at once, with no plan. */
export function QuickAction({ action, toasts, onChange, ...look }: QuickProps & { onChange(): void }) {
  return <Action {...look} onAction={withToast(() => perform(action, ...toasts).finally(onChange))} />;
}
