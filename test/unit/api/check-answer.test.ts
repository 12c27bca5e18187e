import { answerable } from "../../../companion/agents/claude/answers";
import { checkAnswer } from "../../../companion/api/check-answer";
import { toProblem } from "../../../shared/errors";
import { BASH, PLAN, QUESTIONS } from "../../support/calls";

function refusalOf(call, answer) {
  try {
    checkAnswer(answerable(call).offer, answer);
  } catch (error) {
    return Object.values(toProblem(error)).join(" ");
  }
}

test.each([
  [BASH, { decision: "always" }, 'cannot be answered with "always"'],
  [BASH, {}, "either a decision or choices"],
  [BASH, { decision: "allow", message: "x" }, "cannot carry a message"],
  [BASH, { choices: ["x"] }, "do not match"],
  [PLAN, { decision: "allow", mode: "bypassPermissions" }, "Allow it with one of default, acceptEdits, auto"],
  [QUESTIONS, { decision: "allow" }, "Give a choice for each question, or deny"],
  [QUESTIONS, { choices: [["Red", "Blue"], "Ham"] }, "Question 1 takes one answer"],
  [QUESTIONS, { choices: ["Red", []] }, "Question 2 has no answer"],
])("wrong answer %# is refused by name, and a denial is not", (call, answer, words) => {
  expect(refusalOf(call, answer)).toContain(words);
  expect(refusalOf(call, { decision: "deny" })).toBeUndefined();
});
