import { Action, ActionPanel, Form, Icon, useNavigation } from "@raycast/api";
import type { Overview } from "../../../../shared/manage";
import { perform } from "../../lib/feedback";
import { manage } from "../../lib/manage";
import { Submit } from "../form-parts";

type Phone = Pick<Overview, "phone">;

export function PhoneForm({ phone, onChange }: Phone & { onChange(): void }) {
  const { push } = useNavigation();

  async function setUp({ server, token, isNew }: { server: string; token: string; isNew?: boolean }) {
    const options = { server: server.trim() || undefined, token: token.trim() || undefined, new: !!isNew };
    await perform({ name: "set-up-phone", ...options }, "Sending a test push", "Sent a test push");
    onChange();
    const [overview] = await manage({ ask: "overview" });
    if (overview) push(<Subscription phone={overview.phone} />);
  }
  return (
    <Form
      navigationTitle="Connect Phone"
      actions={<Submit icon={Icon.Mobile} title="Send Test Push" onSubmit={setUp} />}
    >
      <Form.Description text="Beckon makes a secret topic on this server. By default a push holds only a wait's project and reason." />
      <Form.TextField id="server" title="Server" placeholder={phone.server} defaultValue={phone.server} />
      <Form.PasswordField id="token" title="Access Token" placeholder="Only if the server needs a new one" />
      {phone.topic && <Form.Checkbox id="isNew" label="Replace the topic" defaultValue={false} />}
    </Form>
  );
}

export function Subscription({ phone: { server, topic = "" } }: Phone) {
  return (
    <Form
      navigationTitle="Subscribe on Your Phone"
      actions={
        <ActionPanel>
          <Action.CopyToClipboard title="Copy Topic" content={topic} concealed />
          <Action.CopyToClipboard title="Copy Server" content={server} />
        </ActionPanel>
      }
    >
      <Form.Description text="In the ntfy app on your phone, subscribe to:" />
      <Form.Description title="Server" text={server} />
      <Form.Description title="Topic" text={topic} />
      <Form.Description text="Keep the topic to yourself: whoever knows it reads your pushes. If you turn on buttons in the settings, they can also answer your agents, and so can whoever runs the server or holds your locked phone." />
    </Form>
  );
}
