import { Action, Alert, Color, confirmAlert, Icon, Keyboard, List } from "@raycast/api";
import type { Change } from "../../../../shared/actions";
import { withToast } from "../../lib/feedback";
import { perform } from "../../lib/progress";
import { MachineForm } from "./machine-form";
import { PhoneForm, Subscription } from "./phone-form";
import { PlanAction } from "./plan-form";
import { onOrOff, QuickAction, Row, type SectionProps } from "./row";

export function Away({ overview: { remotes, phone }, onChange }: SectionProps) {
  function removal(title: string, message: string, action: Change) {
    async function remove() {
      const primaryAction = { title, style: Alert.ActionStyle.Destructive };
      if (await confirmAlert({ title: `${title}?`, message, primaryAction }))
        await perform(action, title, "Done").finally(onChange);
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
          onChange={onChange}
        >
          <QuickAction
            icon={Icon.RotateClockwise}
            title="Retry"
            action={{ name: "retry-remote", remote }}
            toasts={[`Connecting to ${remote}`, "Done"]}
            onChange={onChange}
          />
          <PlanAction
            icon={Icon.Upload}
            title="Install Beckon There"
            goal={{ name: "one-action", action: { name: "update-remote", remote } }}
            onChange={onChange}
          />
          {removal("Remove Machine", `${remote} is no longer followed. Beckon stays installed there.`, {
            name: "remove-remote",
            remote,
          })}
        </Row>
      ))}
      <Row
        id="add machine"
        icon={Icon.Plus}
        title="Add Machine"
        subtitle="Follow its sessions over SSH"
        onChange={onChange}
      >
        <Action.Push icon={Icon.Plus} title="Add Machine" target={<MachineForm onChange={onChange} />} />
      </Row>
      <Row
        id="phone"
        icon={Icon.Mobile}
        title="Phone"
        subtitle="Push long waits through ntfy"
        status={onOrOff(!!phone.topic)}
        onChange={onChange}
      >
        {phone.topic && (
          <Action.Push icon={Icon.Mobile} title="Show How to Subscribe" target={<Subscription phone={phone} />} />
        )}
        <Action.Push icon={Icon.Gear} title="Connect Phone" target={<PhoneForm phone={phone} onChange={onChange} />} />
        {phone.topic &&
          removal("Turn Off Phone", "Beckon forgets the topic and the token.", { name: "turn-off-phone" })}
      </Row>
    </List.Section>
  );
}
