import { Action, ActionPanel, Icon, Keyboard } from "@raycast/api";
import type { Answer, WholeRequest } from "../../../shared/methods";
import type { Row } from "../../../shared/protocol";
import { excerpt } from "../../../shared/text";
import { describeAnswered } from "../../../shared/wording";
import { ask } from "../lib/companion";
import { copy, showProgress, showSuccess, withToast } from "../lib/feedback";
import { isShownWhole, singleChoice } from "../lib/request-markdown";
import { select } from "../lib/selection";
import { digitShortcut } from "../lib/shortcuts";
import { MessageForm, QuestionForm } from "./answer-forms";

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
  row: Row;
  onAnswered(request: string): void;
}

/** The actions for the requests that have been on the screen, for as long as those are the row's open requests. */
export function ReadActions({ row, read, onAnswered }: Answering & { read: WholeRequest[] }) {
  if (read.some(({ id }, i) => id !== row.requests[i]?.id)) return null;
  const [first, ...others] = read.map((request, i) => (
    <ActionPanel.Section key={request.id} title={excerpt(request.summary, 60)}>
      <Answers row={row} request={request} isFirst={!i} onAnswered={onAnswered} />
      <CopyRequest request={request} isFirst={!i} />
    </ActionPanel.Section>
  ));
  return (
    <>
      {first}
      {read.slice(1).some(({ offer }) => offer) && (
        <ActionPanel.Submenu icon={Icon.List} title="Other Requests">
          {others}
        </ActionPanel.Submenu>
      )}
    </>
  );
}

/** Each action is bound to the request that is on the screen. Only the first request's actions have shortcuts. */
function Answers({ row, request, isFirst, onAnswered }: Answering & { request: WholeRequest; isFirst: boolean }) {
  const { id, kind, summary, offer } = request;
  if (!offer) return null;
  async function onAnswer(answer: Answer) {
    await showProgress("Sending…");
    void select(row.id);
    const sent = await ask("answer", { request: id, ...answer });
    // The toast names the session, since the selection has moved on by then.
    const sequel = answer.decision === "deny" && kind === "permission" ? ". The agent may go on with its turn." : "";
    await showSuccess(describeAnswered(answer, sent), row.title + sequel);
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
          target={<MessageForm row={row} title={refusal} summary={summary} onAnswer={onAnswer} />}
        />
      )}
    </>
  );
}

const PLAN = { what: "Plan", format: "markdown" };
const COMMAND = { what: "Command", format: "shell" };

/** Not Action.CopyToClipboard, which would send a long plan to Raycast with every frame, and close the window. */
function CopyRequest({ request: { kind, parts }, isFirst }: { request: WholeRequest; isFirst: boolean }) {
  const { what, format } = kind === "plan" ? PLAN : COMMAND;
  const part = parts.find((each) => each.format === format);
  if (!part) return null;
  return (
    <Action
      icon={Icon.Clipboard}
      title={`Copy ${what}`}
      shortcut={isFirst ? Keyboard.Shortcut.Common.CopyName : undefined}
      onAction={withToast(() => copy(part.text, what.toLowerCase()))}
    />
  );
}
