import fc from "fast-check";
import { encodeSnapshot } from "../../../companion/server/snapshots";
import { createRowList } from "../../../companion/sessions/row-list";
import { STATES } from "../../../shared/protocol";
import { compareRows } from "../../../shared/sessions";
import { toWireJson } from "../../../shared/text";

const id = fc.constantFrom(..."abcdefgh");
const title = fc.oneof(fc.string({ unit: "binary" }), fc.constantFrom('"sessions":[', "half \ud83d", "é 😀"));
const row = fc.record({ id, title, state: fc.constantFrom(...STATES), unseen: fc.boolean(), since: fc.nat(3) });

test("after any changes, a snapshot is byte for byte that of the rows sorted and encoded afresh", () => {
  const holds = fc.property(fc.array(fc.oneof(row, id), { maxLength: 40 }), title, (changes, message) => {
    const [list, plain] = [createRowList(), new Map()];
    for (const change of changes) {
      if (typeof change === "string") [list, plain].forEach((each) => each.delete(change));
      else {
        list.set(change);
        plain.set(change.id, change);
      }
      const snapshot = (sessions) => ({ type: "snapshot", version: 1, sessions, problems: [{ message }] });
      const expected = toWireJson(snapshot([...plain.values()].sort(compareRows)));
      expect(encodeSnapshot(snapshot(list.all())).toString()).toBe(expected);
    }
  });
  fc.assert(holds);
});
