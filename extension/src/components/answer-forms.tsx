import { Form, Icon } from "@raycast/api";
import { Fragment, useEffect, useState, type ReactNode } from "react";
import type { Answer, Offer } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { excerpt, printable } from "../../../shared/text";
import { useExchange } from "../hooks/use-exchange";
import { useSendOnce } from "../hooks/use-send-once";
import { select } from "../lib/selection";
import { AgentSaid, Submit } from "./form-parts";

type Values = Record<string, string | string[] | undefined>;

interface Answering {
  row: Row;
  onAnswer(answer: Answer): Promise<void>;
}

interface AnswerFormProps extends Answering {
  title: string;
  /** Undefined if the form is not ready to be sent. */
  toAnswer(values: Values): Answer | undefined;
  children: ReactNode;
}

function AnswerForm({ row, title, onAnswer, toAnswer, children }: AnswerFormProps) {
  const { isSending, sendOnce } = useSendOnce();
  useEffect(() => {
    void select(row.id);
  }, [row.id]);
  async function submit(values: Values) {
    const answer = toAnswer(values);
    if (answer) await sendOnce(() => onAnswer(answer));
  }
  return (
    <Form
      navigationTitle={title}
      isLoading={isSending}
      actions={<Submit icon={Icon.Reply} title="Send" onSubmit={submit} />}
    >
      {children}
    </Form>
  );
}

/** The form hides the request, so it repeats the summary. */
export const MessageForm = ({ row, title, summary, onAnswer }: Answering & { title: string; summary: string }) => (
  <AnswerForm
    row={row}
    title={title}
    onAnswer={onAnswer}
    toAnswer={({ message }) => ({ decision: "deny", message: String(message ?? "") })}
  >
    <Form.Description title="Request" text={excerpt(summary, 200)} />
    <Form.TextArea id="message" title="Message" placeholder="What the agent should do instead" autoFocus />
  </AnswerForm>
);

/** A dropdown always has a value, so its first item stands for no choice. The others go by position: labels can repeat. */
const NO_CHOICE = "none";

export function QuestionForm({ row, onAnswer, questions }: Answering & { questions: Offer["questions"] }) {
  const { exchange } = useExchange(row);
  const [unanswered, setUnanswered] = useState<number[]>([]);

  function toAnswer(values: Values): Answer | undefined {
    const given = questions.map(({ options, multiple, secret }, i) => {
      const picked = [values[`option-${i}`] ?? []].flat().flatMap((at) => options[Number(at)]?.label ?? []);
      const typed = String(values[`text-${i}`] ?? "");
      const own = secret ? typed : typed.trim();
      return own ? [...(multiple ? picked : []), own] : picked;
    });
    const missing = given.flatMap((choices, i) => (choices.length ? [] : [i]));
    if (!missing.length)
      return { choices: given.map((choices, i) => (questions[i]?.multiple ? choices : choices.join())) };
    setUnanswered(missing);
    return undefined;
  }

  return (
    <AnswerForm row={row} title="Answer" onAnswer={onAnswer} toAnswer={toAnswer}>
      <AgentSaid text={exchange?.reply} />
      {questions.map(({ question, options, multiple, secret }, i) => {
        const Field = secret ? Form.PasswordField : Form.TextField;
        const Picker = multiple ? Form.TagPicker : Form.Dropdown;
        const explained = options.flatMap(({ label, description }) =>
          description ? [`${label}: ${description}`] : [],
        );
        const isMissing = unanswered.includes(i);
        const onChange = () => isMissing && setUnanswered(unanswered.filter((each) => each !== i));
        return (
          <Fragment key={i}>
            <Form.Description
              title={questions.length > 1 ? `Question ${i + 1}` : "Question"}
              text={printable([question, ...explained].join("\n"))}
            />
            {options.length > 0 && (
              <Picker
                id={`option-${i}`}
                title={multiple ? "Your Choices" : "Your Choice"}
                error={isMissing ? "Choose, or write your own" : undefined}
                onChange={onChange}
              >
                {!multiple && <Picker.Item value={NO_CHOICE} title="Choose…" />}
                {options.map(({ label }, at) => (
                  <Picker.Item key={at} value={`${at}`} title={printable(label)} />
                ))}
              </Picker>
            )}
            <Field
              id={`text-${i}`}
              title={options.length ? "Your Own Words" : "Your Answer"}
              placeholder={options.length ? "If no option fits" : "Sent to the agent"}
              error={isMissing && !options.length ? "Write an answer" : undefined}
              onChange={onChange}
            />
          </Fragment>
        );
      })}
    </AnswerForm>
  );
}
