import { startReplay } from "../../support/replay";

test("a witness that throws is a problem and hands its session to the hooks, until it works again", async () => {
  let host;
  const agent = {
    name: "any",
    observe(given) {
      host = given;
      return { locate() {}, follow: () => ({}), commands: {} };
    },
  };
  const run = await startReplay(agent);
  const track = host.enter({ conversation: "a" });
  const read = (t, status) =>
    run.at(t, () =>
      host.supervise(
        "status file",
        () => track.report([{ type: "status", testimony: { state: status.state, reason: "other" } }], "status file"),
        () => track.report([{ type: "status" }], "status file"),
      ),
    );
  await read(1000, { state: "waiting" });
  await read(2000, null);
  expect(run.ledger.rows()).toMatchObject([{ state: "stale" }]);
  expect(run.problems.list()).toMatchObject([{ message: expect.stringContaining("any's status file") }]);

  await read(3000, { state: "running" });
  expect([run.ledger.row("any:a").state, run.problems.list()]).toEqual(["running", []]);
});

test("an agent that cannot start is a problem, lets go of what it began, and is tried again by each hook", async () => {
  const signals = [];
  const respond = jest.fn();
  const observe = ({ signal }) => ({
    watch: async () => signals.push(signal) < 3 && null.start(),
    locate: () => ({ conversation: "a", isAside: true }),
    respond,
  });
  const run = await startReplay({ name: "broken", observe });
  expect(run.problems.list()).toMatchObject([{ code: "witness-failed" }]);
  expect(await run.hook(1, "Stop", {})).toEqual({});
  expect(respond).not.toHaveBeenCalled();
  await run.hook(2, "Stop", {});
  expect(respond).toHaveBeenCalledTimes(1);
  expect([signals.map(({ aborted }) => aborted), run.problems.list()]).toEqual([[true, true, false], []]);
});
