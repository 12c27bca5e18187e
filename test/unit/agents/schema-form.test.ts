import { readSchemaForm } from "../../../companion/agents/kit/schema-form";

const formOf = (properties, required = Object.keys(properties)) =>
  readSchemaForm({ type: "object", properties, required });
const SIZES = [
  { const: "s", title: "Small" },
  { const: "l", title: "Large" },
];

test.each([
  [{ type: "string", minLength: 2 }, [], "Ada", "Ada"],
  [{ type: "string", format: "email" }, [], "ada@example.com", "ada@example.com"],
  [{ type: "number", maximum: 2 }, [], "1.5", 1.5],
  [{ type: "integer", default: 3 }, [], "0", 0],
  [{ type: "boolean" }, ["Yes", "No"], "No", false],
  [{ type: "string", enum: ["s", "l"] }, ["s", "l"], "l", "l"],
  [{ type: "string", enum: ["s", "l"], enumNames: ["Small", "Large"] }, ["Small", "Large"], "Large", "l"],
  [{ type: "string", oneOf: SIZES }, ["Small", "Large"], "Small", "s"],
  [{ type: "array", items: { anyOf: SIZES } }, ["Small", "Large"], ["Small", "Large"], ["s", "l"]],
  [{ type: "array", items: { type: "string", enum: ["s", "l"] } }, ["s", "l"], "s", ["s"]],
])("%j is drawn, and filled in with a value of its type", (field, labels, choice, value) => {
  const form = formOf({ field });
  const options = labels.map((label) => ({ label }));
  expect(form?.questions).toEqual([{ question: "field", multiple: field.type === "array", options }]);
  expect(form?.fillIn([choice])).toEqual({ field: value });
});

test.each([
  [{ type: "string", maxLength: 2 }, "Ada", "<=2 characters"],
  [{ type: "string", format: "email" }, "Ada", "email"],
  [{ type: "string", format: "date" }, "2026-13-01", "date"],
  [{ type: "number" }, "many", "Give a number"],
  [{ type: "integer" }, "1.5", "int"],
  [{ type: "integer", minimum: 1 }, "0", ">=1"],
  [{ type: "boolean" }, "Perhaps", "Give one of: Yes, No"],
  [{ type: "string", oneOf: SIZES }, "Leave empty", "Give one of: Small, Large"],
  [{ type: "array", items: { anyOf: SIZES }, maxItems: 1 }, ["Small", "Large"], "<=1 items"],
])("%j refuses %j", (field, choice, remedy) => {
  expect(() => formOf({ field })?.fillIn([choice])).toThrow(
    expect.objectContaining({ code: "bad-answer", remedy: expect.stringContaining(remedy) }),
  );
});

test("an optional field can be left empty", () => {
  const form = formOf(
    { name: { type: "string", title: "Name", description: "In full" }, age: { type: "integer" } },
    [],
  );
  expect(form?.questions[0]).toEqual({
    question: "Name: In full",
    multiple: false,
    options: [{ label: "Leave empty" }],
  });
  expect(form?.fillIn(["Leave empty", "36"])).toEqual({ age: 36 });
});

test.each([{ format: "password" }, { writeOnly: true }])("a field with %j is secret, and is never quoted", (mark) => {
  const form = formOf({ token: { type: "string", minLength: 8, ...mark } });
  expect(form?.questions[0]?.secret).toBe(true);
  expect(form?.fillIn(["open sesame"])).toEqual({ token: "open sesame" });
  expect(() => form?.fillIn(["sesame"])).toThrow(
    expect.objectContaining({
      message: "Question 1 does not take that answer.",
      remedy: "Too small: expected string to have >=8 characters.",
    }),
  );
});

test.each([
  { type: "object", properties: {} },
  { type: "string", pattern: "^(a+)+$" },
  { type: "string", format: "hostname" },
  { type: "array", items: { type: "string" } },
  { type: "string", enum: ["a", "b"], enumNames: ["Same", "Same"] },
  { type: "string", enum: ["Leave empty"] },
])("a form with %j is left to the terminal", (field) => {
  expect(formOf({ name: { type: "string" }, field })).toBeUndefined();
});
