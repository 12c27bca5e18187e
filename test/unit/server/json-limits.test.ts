import { describeExcess, describeGrossExcess, readWholeFields } from "../../../companion/server/json-limits";

const nested = (depth) => `${"[".repeat(depth)}0${"]".repeat(depth)}`;

test("wherever a payload is cut, the fields before the cut are read whole, and no other", () => {
  const payload = {
    session_id: 'a",}b',
    count: 1234,
    tool_input: { file_path: "/srv/é.txt", lines: [10, { a: 1, b: 2 }], content: '"€\\\u0001,'.repeat(20) },
    tool_use_id: "toolu_1",
  };
  const firstFields = (count) => Object.fromEntries(Object.entries(payload).slice(0, count));
  const bytes = Buffer.from(JSON.stringify(payload));
  const ends = [1, 2, 3].map((count) => Buffer.byteLength(JSON.stringify(firstFields(count))));
  for (let length = 0; length < bytes.length; length++) {
    const count = ends.filter((end) => end <= length).length;
    expect(readWholeFields(bytes.toString("utf8", 0, length))).toEqual(count ? firstFields(count) : undefined);
  }
});

test.each([
  ["is too deep", `{"id":"a","deep":${nested(200)},"turn":1,"rest":"`, { id: "a", turn: 1 }],
  ["would overflow the stack", `{"id":"a","deep":${"[".repeat(32_000)}`, { id: "a" }],
])("a field that %s is left out", (_, start, fields) => expect(readWholeFields(start)).toEqual(fields));

test.each(['[{"a":1,"b":2},', '"a,b', "a,b", ""])("%j has no fields", (start) =>
  expect(readWholeFields(start)).toBeUndefined(),
);

test("the limits are 100 levels and 50,000 values", () => {
  expect(describeExcess(JSON.parse(nested(100)))).toBeUndefined();
  expect(describeExcess(JSON.parse(nested(101)))).toBe("is nested more than 100 deep");
  expect(describeExcess({ a: Array(49_999).fill(0) })).toBeUndefined();
  expect(describeExcess({ a: Array(50_000).fill(0) })).toBe("holds more than 50000 values");
});

test("a text far beyond the limit is refused unparsed, and marks within its strings do not count", () => {
  expect(describeGrossExcess(nested(200_000))).toBe("holds more than 50000 values");
  expect(describeGrossExcess(JSON.stringify(Array(50_000).fill({})))).toBeUndefined();
  expect(describeGrossExcess(JSON.stringify({ code: '\\"[{,'.repeat(200_000) }))).toBeUndefined();
});
