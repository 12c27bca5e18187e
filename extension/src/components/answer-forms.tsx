import { Action, ActionPanel, Form, useNavigation } from "@raycast/api";
import { Fragment, type ReactNode } from "react";
import type { Answer, Offer } from "../../../shared/protocol";
import { reveal } from "../../../shared/text";
import { sendAnswer, withToast } from "../lib/feedback";

type Values = Record<string, string | string[] | undefined>;

function AnswerForm({
  request,
  toAnswer,
  children,
}: {
  request: string;
  toAnswer(values: Values): Answer;
  children: ReactNode;
}) {
  const { pop } = useNavigation();
  const submit = (values: Values) => withToast(() => sendAnswer(request, toAnswer(values)).then(pop))();
  return (
    <Form
      actions={
        <ActionPanel>
          <Action.SubmitForm title="Send" onSubmit={submit} />
        </ActionPanel>
      }
    >
      {children}
    </Form>
  );
}

export const MessageForm = ({ request }: { request: string }) => (
  <AnswerForm request={request} toAnswer={({ message }) => ({ decision: "deny", message: String(message ?? "") })}>
    <Form.TextArea id="message" title="Message" placeholder="What the agent should do instead" />
  </AnswerForm>
);

export function QuestionForm({ request, questions }: { request: string; questions: Offer["questions"] }) {
  const toAnswer = (values: Values): Answer => ({
    choices: questions.map(({ multiple }, i) => {
      const [picked, own] = [[values[`option-${i}`] ?? []].flat(), String(values[`text-${i}`] ?? "").trim()];
      return multiple ? [...picked, ...(own ? [own] : [])] : own || (picked[0] ?? "");
    }),
  });

  return (
    <AnswerForm request={request} toAnswer={toAnswer}>
      {questions.map(({ question, options, multiple }, i) => {
        const Picker = multiple ? Form.TagPicker : Form.Dropdown;
        const explained = options.flatMap(({ label, description }) =>
          description ? [`${label}: ${description}`] : [],
        );
        return (
          <Fragment key={i}>
            <Form.Description title={`Question ${i + 1}`} text={reveal([question, ...explained].join("\n"))} />
            {options.length > 0 && (
              <Picker id={`option-${i}`} title={multiple ? "Any Of" : "One Of"}>
                {options.map(({ label }) => (
                  <Picker.Item key={label} value={label} title={reveal(label)} />
                ))}
              </Picker>
            )}
            <Form.TextField id={`text-${i}`} title="Your Own Words" />
          </Fragment>
        );
      })}
    </AnswerForm>
  );
}
