import { answerableQuestions, describeForm, fillIn, form } from "../../../../companion/agents/opencode/forms";

const SIZES = [
  { value: "s", label: "Small" },
  { value: "l", label: "Large" },
];
const formOf = (...fields) =>
  form.parse({
    metadata: { kind: "mcp-elicitation", server: "shop", message: "What shall I order?" },
    fields: fields.map((field, i) => ({ key: `k${i}`, ...field })),
  });

test("an MCP server's form shows its message and each field", () => {
  const { kind, parts } = describeForm(formOf({ type: "string", title: "Size", options: SIZES }));
  expect([kind, ...parts.map(({ text }) => text)]).toEqual([
    "question",
    "What shall I order?",
    "Size\n- Small\n- Large",
  ]);
});

test.each([
  [{ type: "string" }, "Ada", "Ada"],
  [{ type: "string", options: SIZES }, "Large", "l"],
  [{ type: "string", options: SIZES, custom: true }, "Huge", "Huge"],
  [{ type: "multiselect", options: SIZES }, ["Small", "Large"], ["s", "l"]],
  [{ type: "boolean" }, "No", false],
  [{ type: "number" }, "1.5", 1.5],
])("the field %j takes %j as %j", (field, choice, value) => {
  expect(fillIn(formOf(field), [choice])).toEqual({ k0: value });
});

test.each([
  [{ type: "string", options: SIZES }, "Huge", "Give one of: Small, Large."],
  [{ type: "boolean" }, "Maybe", "Give one of: Yes, No."],
  [{ type: "number" }, "many", "Give a number."],
  [{ type: "integer" }, "1.5", "Give a whole number."],
])("the field %j refuses %j", (field, choice, remedy) => {
  expect(() => fillIn(formOf(field), [choice])).toThrow(expect.objectContaining({ remedy }));
});

test.each([
  { type: "string", pattern: "^a" },
  { type: "number", maximum: 3 },
  { type: "external", url: "https://shop.example" },
])("a form with the field %j is left to the terminal", (field) =>
  expect(answerableQuestions(formOf({ type: "string" }, field))).toEqual([]),
);
