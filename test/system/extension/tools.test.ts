import { readFileSync } from "node:fs";
import { createRequire } from "node:module";
import { join } from "node:path";
import { crowd } from "../../support/crowd";
import { BUILT, load } from "../../support/raycast";
import { sandbox } from "../../support/sandbox";

const call = (name, box, input = {}) => load(`tools/${name}`, box)(input);

test("no tool answers or prompts, and each has an eval that mocks it", () => {
  const { tools, ai } = JSON.parse(readFileSync(join(BUILT, "package.json"), "utf8"));
  const names = tools.map(({ name }) => name);
  expect(names).toEqual(["list-sessions", "jump-to-session", "pause-alerts"]);
  expect(new Set(ai.evals.flatMap(({ mocks }) => Object.keys(mocks)))).toEqual(new Set(names));
  expect(ai.instructions).toContain("You cannot read, allow, deny or answer a request");
});

test("the model is given the sessions in order, without their requests, replies or paths", async () => {
  const box = sandbox();
  const { older } = await crowd(box);
  const { sessions } = await call("list-sessions", box);
  expect(sessions.map(({ title }) => title)).toEqual(["older", "newer", "done", "busy"]);
  expect(sessions[0]).toEqual({
    id: older.id,
    title: "older",
    agent: "claude",
    state: "Waiting",
    reason: "Needs permission",
    inStateFor: expect.stringMatching(/^\d+s$/),
    needsUser: true,
    unseen: false,
    project: "shop",
  });
  expect(JSON.stringify(sessions)).not.toMatch(/npm test|notes\.md|All tests pass|\//);
  expect(await call("jump-to-session", box, { session: older.id })).toMatch(/^Could not reach the session/);
});

test("a pause is confirmed first, and its end is not", async () => {
  const box = sandbox();
  await expect(call("list-sessions", box)).rejects.toThrow("Beckon is not running.");
  await box.serve();
  const { confirmation } = createRequire(__filename)(join(BUILT, "tools/pause-alerts.js"));
  expect(await confirmation({ minutes: 30 })).toEqual({ message: "Pause Beckon's alerts for 30m?" });
  expect(await confirmation({ minutes: 0 })).toBeUndefined();

  await expect(call("pause-alerts", box, { minutes: -1 })).rejects.toThrow("from 0 to 10080");
  expect(await call("pause-alerts", box, { minutes: 30 })).toMatch(/^Alerts are paused until .*\d:\d\d/);
  expect(((await box.snapshot()).pausedUntil - Date.now()) / 60_000).toBeCloseTo(30, 0);
  expect(await call("pause-alerts", box, { minutes: 0 })).toBe("Alerts are on.");
  expect(await call("jump-to-session", box)).toBe("Nobody is waiting");
});
