import { Form, Icon, showToast, Toast } from "@raycast/api";
import { useState } from "react";
import { toProblem } from "../../../../shared/errors";
import { printable } from "../../../../shared/text";
import { useSendOnce } from "../../hooks/use-send-once";
import { perform } from "../../lib/feedback";
import { describeFailure } from "../../lib/remedies";
import { Submit } from "../form-parts";

export function MachineForm({ onChange }: { onChange(): void }) {
  const [error, setError] = useState<string>();
  const [failure, setFailure] = useState<string>();
  const { isSending, sendOnce } = useSendOnce();

  async function add({ name, install }: { name: string; install: boolean }) {
    const remote = name.trim();
    if (!remote) return setError("Give a name.");
    const action = { name: "add-remote", remote, install } as const;
    await sendOnce(() => perform(action, `Connecting to ${remote}`, `Added ${remote}`).finally(onChange)).catch(
      explain,
    );
  }

  async function explain(error: unknown) {
    const { message, action } = toProblem(error);
    const needsInstall = action?.name === "update-remote";
    // A toast is one line, and what SSH needs takes several.
    setFailure(needsInstall ? `${message} Select the checkbox above, and try again.` : describeFailure(error));
    await showToast({ style: Toast.Style.Failure, title: message });
  }

  return (
    <Form
      navigationTitle="Add Machine"
      isLoading={isSending}
      actions={<Submit icon={Icon.Plus} title="Add Machine" onSubmit={add} />}
    >
      <Form.TextField
        id="name"
        title="Machine"
        placeholder="devbox, or user@host"
        error={error}
        onChange={() => setError(undefined)}
      />
      <Form.Description text="SSH must log in there with no prompt. Set a port or a key in your SSH config." />
      <Form.Checkbox
        id="install"
        label="Install Beckon there, and connect its agents"
        info="It needs Node.js 20 or later there."
        defaultValue={false}
      />
      {failure && <Form.Description title="Failed" text={printable(failure)} />}
    </Form>
  );
}
