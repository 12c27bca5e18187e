import { Action, Color, Icon, Keyboard, List } from "@raycast/api";
import { useContext } from "react";
import type { Change } from "../../../../shared/steps";
import { confirmDestructive, perform, withToast } from "../../lib/feedback";
import { MachineForm } from "./machine-form";
import { PhoneForm, Subscription } from "./phone-form";
import { ChangeAction } from "./plan-form";
import { onOrOff, QuickAction, Reload, Row, type SectionProps } from "./row";

export function Away({ overview: { remotes, phone } }: SectionProps) {
  const reload = useContext(Reload);
  function removal(title: string, message: string, action: Change) {
    async function remove() {
      if (await confirmDestructive(title, { title: `${title}?`, message }))
        await perform(action, title, "Done").finally(reload);
    }
    return (
      <Action
        icon={Icon.Trash}
        title={title}
        style={Action.Style.Destructive}
        shortcut={Keyboard.Shortcut.Common.Remove}
        onAction={withToast(remove)}
      />
    );
  }
  return (
    <List.Section title="Away from the Desk">
      {remotes.map(({ name: remote, connected, state }) => (
        <Row
          key={remote}
          id={`machine ${remote}`}
          icon={Icon.Desktop}
          title={remote}
          subtitle={state}
          status={connected ? ["Connected", Color.Green] : ["Not Connected", Color.Red]}
        >
          <QuickAction
            icon={Icon.RotateClockwise}
            action={{ name: "retry-remote", remote }}
            toasts={[`Connecting to ${remote}`, "Done"]}
          />
          <ChangeAction icon={Icon.Upload} action={{ name: "update-remote", remote }} />
          {removal("Remove Machine", `${remote} is no longer followed. Beckon stays installed there.`, {
            name: "remove-remote",
            remote,
          })}
        </Row>
      ))}
      <Row id="add machine" icon={Icon.Plus} title="Add Machine" subtitle="Follow its sessions over SSH">
        <Action.Push icon={Icon.Plus} title="Add Machine" target={<MachineForm onChange={reload} />} />
      </Row>
      <Row
        id="phone"
        icon={Icon.Mobile}
        title="Phone"
        subtitle="Push long waits through ntfy"
        status={onOrOff(!!phone.topic)}
      >
        {phone.topic && (
          <Action.Push icon={Icon.Mobile} title="Show How to Subscribe" target={<Subscription phone={phone} />} />
        )}
        <Action.Push icon={Icon.Gear} title="Connect Phone" target={<PhoneForm phone={phone} onChange={reload} />} />
        {phone.topic &&
          removal("Turn Off Phone", "Beckon forgets the topic and the token.", { name: "turn-off-phone" })}
      </Row>
    </List.Section>
  );
}
