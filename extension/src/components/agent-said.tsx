import { Form } from "@raycast/api";
import { printable } from "../../../shared/text";
import { lastOf } from "../lib/shorten";

/** As much as fits on the screen with a form's first field. */
const SHOWN_LENGTH = 600;

/** The end of the words that a form answers. */
export const AgentSaid = ({ text }: { text?: string }) =>
  text ? <Form.Description title="The Agent Said" text={printable(lastOf(text.trim(), SHOWN_LENGTH))} /> : null;
