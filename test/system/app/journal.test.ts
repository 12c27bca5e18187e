import { once } from "node:events";
import { appendFileSync } from "node:fs";
import { join } from "node:path";
import { dial } from "../../../shared/connection";
import { BANNERS, hearBanners } from "../../support/banners";
import { filesHolding } from "../../support/files";
import { testWith } from "../../support/needs";
import { BASH, end, eventually, read, sandbox, write } from "../../support/sandbox";

const journalOf = (box) => `${box.paths.state}.journal`;
const waits = (rows) => rows.map(({ id, state, since, requests }) => [id, state, since, requests[0]?.id]);

/** A companion's first save rewrites the state file. The saves after it go into the journal. */
const prime = (box) => box.ask("pause", { seconds: 0 });

/** Has the companion killed as soon as it has written a row in some state to a client. */
const diesShowing = (state) => `const { prototype } = require("net").Socket, { _writev } = prototype;
  prototype._writev = function (chunks, done) {
    const hasRow = chunks.some(({ chunk }) => String(chunk).includes('"state":"${state}"'));
    _writev.call(this, chunks, done);
    if (hasRow) process.kill(process.pid, "SIGKILL");
  };`;

test.each([
  ["waiting", "PermissionRequest", BASH],
  ["running", "UserPromptSubmit", { prompt: "Go" }],
  ["idle", "Stop", { last_assistant_message: "Done." }],
])("a row that is %s stays so if the companion is killed in the instant that it shows it", async (state, ...hook) => {
  const box = sandbox();
  box.preload(diesShowing(state));
  const exited = once(await box.serve(), "exit");
  await prime(box);
  const client = dial(box.paths.socket);
  await once(client, "message");
  const [[shown]] = await Promise.all([once(client, "message"), box.agent("a").hook(...hook)]);
  expect(await exited).toEqual([null, "SIGKILL"]);

  delete box.env.NODE_OPTIONS;
  await box.serve();
  expect(waits(await box.rows())).toEqual(waits(JSON.parse(shown).sessions));
});

testWith(BANNERS, "an alert is not repeated if the companion is killed in the instant that it shows it", async () => {
  const box = sandbox({ config: { alerts: { graceSeconds: 0, sound: false } } });
  await hearBanners(box, `kill -9 $(cat ${box.root}/pid)`);
  const companion = await box.serve();
  write(join(box.root, "pid"), `${companion.pid}`);
  await prime(box);
  await Promise.all([once(companion, "exit"), box.agent("a").hook("PermissionRequest", BASH)]);

  const later = await hearBanners(box);
  await box.serve();
  await box.agent("b", { cwd: "/srv/later" }).hook("PermissionRequest", BASH);
  await eventually(() => expect(later().join()).toContain("later"));
  expect(later().join()).not.toContain("shop");
});

testWith(BANNERS, "an alert that was being held back when the companion was killed is shown by the next", async () => {
  const box = sandbox({ config: { alerts: { graceSeconds: 0, sound: false } } });
  const shown = await hearBanners(box);
  const companion = await box.serve();
  await box.agent("a").hook("PermissionRequest", BASH);
  await eventually(() => expect(shown()).toHaveLength(1));
  await end(companion, "SIGTERM");

  const state = JSON.parse(read(box.paths.state));
  Object.assign(state.alerts["claude:a"], { up: true, shownIn: "nothing yet" });
  write(box.paths.state, state);
  await box.serve();
  await eventually(() => expect(shown().filter((call) => call.includes("shop"))).toHaveLength(2));
});

test("the journal holds no text, survives a line that was cut short, and is folded into the state file", async () => {
  const box = sandbox();
  const companion = await box.serve();
  await prime(box);
  const [a, b, gone] = ["a", "b", "gone"].map((id) => box.agent(id));
  await a.hook("PermissionRequest", { tool_name: "Bash", tool_input: { command: "SECRET" } });
  await box.expectRows([{ state: "waiting" }]);
  appendFileSync(journalOf(box), '\n{"version":1,"foll');
  await gone.hook("UserPromptSubmit", { prompt: "SECRET" });
  await box.expectRows([{}, { title: "SECRET" }]);
  await gone.hook("SessionEnd");
  await b.hook("PermissionRequest", BASH);
  const rows = await box.expectRows([{ state: "waiting" }, { state: "waiting" }]);
  await end(companion);
  expect(filesHolding(box.paths.home, "SECRET")).toEqual([]);

  await box.serve();
  const { sessions, ended, problems } = await box.snapshot();
  expect([waits(sessions), ended.map(({ id }) => id), problems]).toEqual([waits(rows), [gone.id], []]);
  expect(read(box.paths.state)).toContain(b.id);
});

test("a journal that belongs to an earlier state file is ignored", async () => {
  const box = sandbox();
  const companion = await box.serve();
  await prime(box);
  const agent = box.agent("a");
  // The companion may fold the journal into the state file before it is read here.
  const outdated = await eventually(async () => {
    await agent.hook("Stop");
    await agent.hook("PermissionRequest", BASH);
    await box.expectRows([{ state: "waiting" }]);
    return read(journalOf(box));
  });
  await agent.hook("Stop");
  await box.expectRows([{ state: "idle" }]);
  await end(companion, "SIGTERM");

  write(journalOf(box), outdated);
  await box.serve();
  expect(await box.rows()).toMatchObject([{ state: "idle" }]);
});
