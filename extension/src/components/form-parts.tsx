import { Action, ActionPanel, Form, type Icon } from "@raycast/api";
import { printable } from "../../../shared/text";
import { withToast } from "../lib/feedback";
import { lastOf } from "../lib/shorten";

/** As much as fits on the screen with a form's first field. */
const SHOWN_LENGTH = 600;

/** The end of the words that a form answers. */
export const AgentSaid = ({ text }: { text?: string }) =>
  text ? <Form.Description title="The Agent Said" text={printable(lastOf(text.trim(), SHOWN_LENGTH))} /> : null;

/** The action panel of a form that can only be submitted. A failure is shown as a toast. */
export function Submit<Values extends Form.Values>({ icon, title, onSubmit }: SubmitProps<Values>) {
  return (
    <ActionPanel>
      <Action.SubmitForm icon={icon} title={title} onSubmit={(values: Values) => withToast(() => onSubmit(values))()} />
    </ActionPanel>
  );
}

type SubmitProps<Values> = { icon: Icon; title: string; onSubmit(values: Values): Promise<unknown> };
