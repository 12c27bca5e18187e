import { Action, ActionPanel, Icon, type Keyboard } from "@raycast/api";
import type { Answer, Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import type { WholeRequest } from "../hooks/use-requests";
import { sendAnswer, withToast } from "../lib/feedback";
import { showProgress } from "../lib/progress";
import { isShownWhole, singleChoice } from "../lib/request-markdown";
import { digitShortcut } from "../lib/shortcuts";
import { MessageForm, QuestionForm } from "./answer-forms";
import { CopyRequest } from "./copy-request";

const MODES: Record<string, string> = {
  default: "Approve Plan",
  acceptEdits: "Approve Plan and Accept Edits",
  auto: "Approve Plan in Auto Mode",
};

/** These avoid Raycast's common shortcuts: Cmd-Y, which people press to look at something, must not approve. */
const SHORTCUTS = {
  accept: { modifiers: ["cmd", "shift"], key: "a" },
  always: { modifiers: ["cmd", "opt"], key: "a" },
  deny: { modifiers: ["cmd", "opt"], key: "n" },
  denyWithMessage: { modifiers: ["cmd", "shift"], key: "n" },
} satisfies Record<string, Keyboard.Shortcut>;

interface Answering {
  onAnswered(request: string): void;
}

/** The actions for the requests that have been on the screen, for as long as those are the row's open requests. */
export function ReadActions({ row, read, onAnswered }: Answering & { row: Row; read: WholeRequest[] }) {
  if (read.some(({ id }, i) => id !== row.requests[i]?.id)) return null;
  return read.map((request, i) => (
    <ActionPanel.Section key={request.id} title={excerpt(request.summary, 60)}>
      <Answers row={row} request={request} isFirst={!i} onAnswered={onAnswered} />
      <CopyRequest request={request} isFirst={!i} />
    </ActionPanel.Section>
  ));
}

/** Each action is bound to the request that is on the screen. Only the first request's actions have shortcuts. */
function Answers({
  row,
  request,
  isFirst,
  onAnswered,
}: Answering & { row: Row; request: WholeRequest; isFirst: boolean }) {
  const { id, kind, summary, offer } = request;
  if (!offer) return null;
  async function onAnswer(answer: Answer) {
    await showProgress("Sending…");
    await sendAnswer(row, id, answer);
    onAnswered(id);
  }
  const send = (answer: Answer) => withToast(() => onAnswer(answer));
  const keys = isFirst ? SHORTCUTS : undefined;
  const refusal = kind === "plan" ? "Send Back" : "Deny with Message";
  const can = (decision: Answer["decision"] & string) =>
    offer.decisions.includes(decision) && (decision === "deny" || isShownWhole(request));

  return (
    <>
      {singleChoice(request)?.options.map(({ label }, i) => (
        <Action
          key={i}
          icon={Icon.Dot}
          title={excerpt(label, 60)}
          shortcut={keys && digitShortcut(i)}
          onAction={send({ choices: [label] })}
        />
      ))}
      {offer.questions.length > 0 && (
        <Action.Push
          icon={Icon.Reply}
          title="Answer"
          shortcut={keys?.accept}
          target={<QuestionForm row={row} onAnswer={onAnswer} questions={offer.questions} />}
        />
      )}
      {can("allow") && !offer.modes.length && (
        <Action icon={Icon.Check} title="Allow" shortcut={keys?.accept} onAction={send({ decision: "allow" })} />
      )}
      {can("allow") &&
        offer.modes.map((mode, i) => (
          <Action
            key={mode}
            icon={Icon.Check}
            title={MODES[mode] ?? mode}
            shortcut={i ? undefined : keys?.accept}
            onAction={send({ decision: "allow", mode })}
          />
        ))}
      {can("always") && (
        <Action
          icon={Icon.CheckCircle}
          title="Always Allow"
          shortcut={keys?.always}
          onAction={send({ decision: "always" })}
        />
      )}
      {can("deny") && (
        <Action icon={Icon.XMarkCircle} title="Deny" shortcut={keys?.deny} onAction={send({ decision: "deny" })} />
      )}
      {can("deny") && offer.takesMessage && (
        <Action.Push
          icon={Icon.Message}
          title={refusal}
          shortcut={keys?.denyWithMessage}
          target={<MessageForm title={refusal} summary={summary} onAnswer={onAnswer} />}
        />
      )}
    </>
  );
}
