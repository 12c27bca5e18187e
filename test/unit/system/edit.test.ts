import { chmodSync, lstatSync, readdirSync, readFileSync, rmSync, statSync, symlinkSync, writeFileSync } from "node:fs";
import { join } from "node:path";
import fc from "fast-check";
import { parse } from "jsonc-parser";
import { applyEdit, undoEdit } from "../../../companion/system/editing/edit";
import { hooksFile } from "../../../companion/agents/install/hooks-file";
import { read, sandbox, write } from "../../support/sandbox";

const hooksIn = (file, comments = true) =>
  hooksFile(
    { file, events: ["Start", "Stop"], fields: {}, comments },
    { folder: "/", command: (event) => `beckon ${event}` },
  );
const ours = (event) => ({ hooks: [{ type: "command", command: `beckon ${event}` }] });

function fileWith(content, comments = true) {
  const { root, paths } = sandbox();
  const file = join(root, "settings.json");
  writeFileSync(file, content);
  const { edit } = hooksIn(file, comments);
  return { root, file, paths, apply: () => applyEdit(edit, paths), undo: () => undoEdit(edit, paths) };
}

test("the entries are laid out like their neighbours, and nothing else moves", () => {
  const { file, apply } = fileWith(
    '\uFEFF{\r\n\t"hooks": {\r\n\t\t"Start": [{"hooks":[]}] // mine\r\n\t},\r\n\t"a":   1\r\n}',
  );
  apply();
  expect(read(file).replaceAll("\r\n", "⏎\n")).toBe(`\uFEFF{⏎
	"hooks": {⏎
		"Start": [{"hooks":[]}, {"hooks":[{"type":"command","command":"beckon Start"}]}], // mine⏎
		"Stop": [⏎
			{⏎
				"hooks": [⏎
					{⏎
						"type": "command",⏎
						"command": "beckon Stop"⏎
					}⏎
				]⏎
			}⏎
		]⏎
	},⏎
	"a":   1⏎
}`);
});

test.each([
  "",
  "{}",
  "\uFEFF{\r\n}\r\n",
  '{"hooks":{"Stop":[]}}',
  '{\n  "hooks": {\n    // none yet\n  }\n}\n',
  '{ "hooks": { "Stop": [] }, "hooks": {} } /* the last counts */',
])("%j gets each entry once, and is given back to the byte", (original) => {
  const { file, paths, apply, undo } = fileWith(original);
  apply();
  apply();
  expect(parse(read(file).replace("\uFEFF", "")).hooks).toEqual({ Start: [ours("Start")], Stop: [ours("Stop")] });
  expect(readdirSync(paths.backups).map((name) => read(join(paths.backups, name)))).toEqual([original]);
  undo();
  expect(read(file)).toBe(original);
});

test("whatever the layout, a change that the user makes in between is all that remains", () => {
  const groups = fc.array(fc.record({ matcher: fc.string(), hooks: fc.constant([{ command: "mine" }]) }), {
    minLength: 1,
    maxLength: 2,
  });
  const hooks = fc.dictionary(fc.constantFrom("Start", "Stop", "Other"), groups, { minKeys: 1 });
  const settings = fc.record({ theme: fc.constant("DARK"), hooks, last: fc.boolean() }, { requiredKeys: ["theme"] });
  const layout = fc.tuple(fc.constantFrom(0, 2, 4, "\t"), fc.constantFrom("\n", "\r\n", " // note\n", " /* , */\n"));
  const { edit } = hooksIn("unused");
  fc.assert(
    fc.property(settings, layout, (value, [indent, lineEnd]) => {
      const text = JSON.stringify(value, null, indent).replaceAll("\n", lineEnd);
      const applied = edit.apply(text);
      const withOurs = (event) => [...(value.hooks?.[event] ?? []), ours(event)];
      expect(parse(applied)).toEqual({
        ...value,
        hooks: { ...value.hooks, Start: withOurs("Start"), Stop: withOurs("Stop") },
      });
      expect(edit.undo(applied.replace("DARK", "LIGHT"))).toBe(text.replace("DARK", "LIGHT"));
    }),
    { seed: 1, numRuns: 300 },
  );
});

test("a handler that the user put in Beckon's group stays", () => {
  const mine = { command: "mine" };
  const text = JSON.stringify({ hooks: { Stop: [{ hooks: [...ours("Stop").hooks, mine] }] } });
  expect(JSON.parse(hooksIn("unused").edit.undo(text))).toEqual({ hooks: { Stop: [{ hooks: [mine] }] } });
});

test("a link is written through, which is said, and the file keeps its mode", () => {
  const { root, file, apply } = fileWith("");
  const real = join(root, "dotfiles/settings.json");
  write(real, "{}");
  chmodSync(real, 0o666);
  rmSync(file);
  symlinkSync(real, file);
  expect(apply()).toBe(`${file} is a link, so ${real} was changed.`);
  expect([lstatSync(file).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o666]);
  expect(read(real)).toContain("beckon Stop");
});

test.each([
  ['{\n"a": 1,\n}', "it is not valid JSON (PropertyNameExpected on line 3)"],
  ["{} // this agent allows no comments", "it is not valid JSON (InvalidCommentToken on line 1)"],
  ["[]", "it does not hold a JSON object"],
  ['{ "hooks": [] }', 'its "hooks" is not an object'],
  ['{ "hooks": { "Stop": {} } }', 'its "Stop" is not a list'],
  [Buffer.from('{ "name": "é" }', "latin1"), "it is not UTF-8"],
  ["{}", "it is read-only"],
])("%j stays as it is, with the cause and a snippet", (content, cause) => {
  const { file, apply } = fileWith(content, false);
  if (cause.includes("read-only")) chmodSync(file, 0o444);
  const snippet = expect.stringContaining(`"Stop": ${JSON.stringify([ours("Stop")])}`);
  expect(apply).toThrow(expect.objectContaining({ message: `${file} was left as it is: ${cause}.`, remedy: snippet }));
  expect(readFileSync(file)).toEqual(Buffer.from(content));
});
