import { difference, faultOf, ratio, withRecord } from "../../bench/report";

const PAGE = `Figures:

| What     | Beckon  | Baseline | Result | Target        |
| -------- | ------- | -------- | ------ | ------------- |
| One hook | 14.0 ms | 10.0 ms  | 1.40x  | 1.30x: missed |

| Limit | At most |
`;
const GOAL = { target: 1.3, spread: 0.15 };
const hook = (own, baseline = 10) => ratio("One hook", own, baseline, GOAL);

test("a figure fails when it is clearly worse than its record, and not for missing its target", () => {
  expect(hook(15).cells).toEqual(["One hook", "15.0 ms", "10.0 ms", "1.50x", "1.30x: missed"]);
  expect(faultOf(hook(15), PAGE)).toBeUndefined();
  expect(faultOf(hook(16), PAGE)).toBe("is clearly worse than its record of 1.40x.");
});

test("a figure fails if its baseline was lost in the noise", () => {
  expect(faultOf(hook(1, -1), PAGE)).toMatch("gave no result");
});

test("a record replaces the figure's row, or is added to the table of figures", () => {
  const page = withRecord(withRecord(PAGE, hook(12)), difference("A dialog", 25, 24, GOAL));
  expect(page.split("\n").slice(4, 8)).toEqual([
    "| One hook | 12.0 ms | 10.0 ms | 1.20x | 1.30x |",
    "| A dialog | 25.0 ms | 24.0 ms | 1.0 ms | 1.3 ms |",
    "",
    "| Limit | At most |",
  ]);
});
