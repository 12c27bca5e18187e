import { join } from "node:path";
import * as gemini from "../../../companion/agents/gemini/transcript";
import * as qwen from "../../../companion/agents/qwen/transcript";
import { sandbox, write } from "../../support/sandbox";

function transcriptOf(lines) {
  const file = join(sandbox().root, "transcript.jsonl");
  write(file, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
  return file;
}

const typed = (id, text) => ({ id, type: "user", content: [{ text }] });
const FIRST_TURN = [typed("1", "Paint it"), { id: "2", type: "gemini", content: "Painted." }];

test.each([
  ["a prompt that was rewound", [...FIRST_TURN, typed("3", "Drop it"), { $rewindTo: "3" }]],
  ["a prompt that was removed", [...FIRST_TURN, typed("3", "Drop it"), { $patch: { removeIds: ["3"] } }]],
  ["its own context", [...FIRST_TURN, typed("3", "<session_context>\nToday is Monday.")]],
])("Gemini CLI's last exchange leaves out %s", (_, lines) => {
  expect(gemini.exchangeIn(transcriptOf(lines))).toEqual({
    firstPrompt: "Paint it",
    prompt: "Paint it",
    reply: "Painted.",
  });
});

test("Qwen Code's reply is shown under a prompt that was sent during the turn", () => {
  const said = (type, text, more) => ({ type, ...more, message: { parts: [{ text }] } });
  const during = { subtype: "mid_turn_user_message", systemPayload: { displayText: "Make it red" } };
  const lines = [said("user", "Paint it"), said("user", "[Preface] Make it red", during), said("assistant", "Red.")];
  expect(qwen.exchangeIn(transcriptOf(lines))).toMatchObject({ prompt: "Make it red", reply: "Red." });
});
