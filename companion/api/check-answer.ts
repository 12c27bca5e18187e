import { BeckonError } from "../../shared/errors";
import type { Answer, Offer } from "../../shared/methods";

export const tooLate = () =>
  new BeckonError("too-late", "Too late: that request was answered elsewhere, timed out, or its session has ended.", {
    action: { name: "list-sessions" },
  });

/** Throws unless the request offers exactly this answer. A similar answer is never substituted. */
export function checkAnswer(
  { decisions, takesMessage, modes, questions }: Offer,
  { decision, message, mode, choices }: Answer,
): void {
  const refuse = (fault: string, remedy: string) => {
    throw new BeckonError("bad-answer", `${fault}.`, `${remedy}.`);
  };
  const ways = (questions.length ? ["a choice for each question", ...decisions] : decisions).join(", or ");
  if (!decision === !choices) refuse("An answer is either a decision or choices", `Give ${ways}`);
  if (decision && !decisions.includes(decision))
    refuse(`This request cannot be answered with "${decision}"`, `Give ${ways}`);
  if (message && (decision !== "deny" || !takesMessage))
    refuse("This answer cannot carry a message", "Omit the message");
  if (mode && (decision !== "allow" || !modes.includes(mode))) {
    refuse(
      `This answer cannot choose the mode "${mode}"`,
      modes.length ? `Allow it with one of ${modes.join(", ")}` : "Omit the mode",
    );
  }
  if (choices && (choices.length !== questions.length || !questions.length))
    refuse("The choices do not match the questions", `Give ${ways}`);
  choices?.forEach((choice, i) => {
    const given = [choice].flat();
    if (!given.length || given.some((each) => !each.trim()))
      refuse(`Question ${i + 1} has no answer`, "Give an option, or your own words");
    if (given.length > 1 && !questions[i]?.multiple) refuse(`Question ${i + 1} takes one answer`, "Give only one");
  });
}
