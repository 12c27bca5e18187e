import { DEFAULTS } from "../../companion/system/config";
import { claudePipeline } from "../agents/claude/replay";

function play(config, events) {
  const run = claudePipeline({ ...DEFAULTS, ...config });
  events.forEach((event, index) => run.hook(10_000 * (index + 1), event, { session_id: "a", tool_name: "Bash" }, {}));
  run.runTo(100_000);
  return run;
}

const ONE_OF_EACH = ["UserPromptSubmit", "PermissionRequest", "Stop", "UserPromptSubmit", "StopFailure"];
const KINDS = ["waiting", "finished", "failed"];

test.each(KINDS)("alerts.%s switches off that kind alone", (off) => {
  const { alerts } = play({ [`alerts.${off}`]: false }, ONE_OF_EACH);
  expect(alerts.map(({ kind }) => kind)).toEqual(KINDS.filter((kind) => kind !== off));
});

test("a wait's banner goes when the turn finishes, even with no banner to replace it", () => {
  expect(play({}, ["PermissionRequest"]).bannersUp()).toBe(1);
  expect(play({ "alerts.finished": false }, ["PermissionRequest", "Stop"]).bannersUp()).toBe(0);
});

test("a wait that goes stale loses its banner, and is not announced again when it comes back", () => {
  const run = play({}, ["PermissionRequest"]);
  run.runTo(3_600_000);
  expect(run.bannersUp()).toBe(0);
  run.hook(3_600_001, "PreToolUse", { session_id: "a" }, {});
  run.runTo(3_700_000);
  expect(run.ledger.rows()[0].state).toBe("waiting");
  expect(run.alerts).toHaveLength(1);
});

test("a muted session raises none", () => {
  const run = play({}, ["UserPromptSubmit"]);
  run.ledger.add([{ type: "muted", muted: true, session: "claude:a", source: "test", at: 100_000 }], 100_000);
  run.hook(110_000, "PermissionRequest", { session_id: "a" }, {});
  run.hook(120_000, "Stop", { session_id: "a" }, {});
  run.runTo(130_000);
  expect(run.alerts).toEqual([]);
});
