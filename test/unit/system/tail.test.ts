import { appendFileSync, mkdtempSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { join } from "node:path";
import { tailFile } from "../../../companion/system/tail";

const HUGE = "x".repeat(3 * 2 ** 20);

let folder, file, tail, heard;
beforeEach(() => {
  folder = mkdtempSync(join(tmpdir(), "beckon-"));
  file = join(folder, "log");
  heard = [];
  tail = tailFile(file, (lines, isBacklog) => heard.push({ lines, isBacklog }));
});
afterEach(() => {
  tail.close();
  rmSync(folder, { recursive: true });
});

function append(...pieces) {
  for (const piece of pieces) {
    appendFileSync(file, piece);
    tail.read();
  }
}

test("each line is reported once and whole, even if it is written in the middle of a character", () => {
  tail.read();
  const bytes = Buffer.from("é\n");
  append("a\nb\nc", bytes.subarray(0, 1), bytes.subarray(1), "");
  expect(heard).toEqual([
    { lines: ["a", "b"], isBacklog: true },
    { lines: ["cé"], isBacklog: false },
  ]);
});

test("a line that is too long is left out, and those after it are not", () => {
  append(`${HUGE}\na\n`, HUGE, "end\nb\n");
  expect(heard.flatMap(({ lines }) => lines)).toEqual(["a", "b"]);
});

test("a file that has been emptied is read from its start", () => {
  append("a long line\n");
  writeFileSync(file, "");
  append("b\n");
  expect(heard.flatMap(({ lines }) => lines)).toEqual(["a long line", "b"]);
});
