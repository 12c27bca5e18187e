import { spawn } from "node:child_process";
import { endingMethods } from "../../../companion/api/ending";
import { createFeed } from "../../../companion/feed/feed";
import { createLedger } from "../../../companion/sessions/ledger";
import { systemClock } from "../../../companion/system/clock";
import { identify, probe } from "../../../companion/system/processes";
import { end as kill, onCleanup } from "../../support/sandbox";

/** A real process, and a way to list conversations that it shows. */
async function terminal() {
  const child = spawn("sleep", ["600"]);
  const stopped = new AbortController();
  onCleanup(() => kill(child).then(() => stopped.abort()));
  const feed = createFeed(createLedger(), { onChange() {} }, systemClock, stopped.signal);
  feed.start();
  const own = await identify(child.pid);
  function show(id, state, process = own) {
    const facts = { agent: "a", agentSessionId: id, title: id, resumeCommand: "a", terminal: { process, env: {} } };
    feed.reportNow(id, { type: "seen", facts });
    feed.reportNow(id, { type: "status", testimony: { state } });
  }
  return { feed, own, show, end: (session) => endingMethods(feed).end({ session }) };
}

test("a process that has taken over an agent's pid is left alone", async () => {
  const { own, show, end } = await terminal();
  show("one", "idle", { pid: own.pid, start: "earlier" });
  await expect(end("one")).rejects.toThrow("has ended already");
  expect(await probe(own)).toMatchObject(own);
});

test("an agent is not ended while another of its tabs is at work", async () => {
  const { own, show, end } = await terminal();
  show("one", "idle");
  show("two", "running");
  await expect(end("one")).rejects.toThrow('also has "two"');
  expect(await probe(own)).toMatchObject(own);
});

test("an agent's idle tabs end with it", async () => {
  const { feed, own, show, end } = await terminal();
  show("one", "idle");
  show("two", "idle");
  await end("one");
  expect([await probe(own), feed.own.rows(), feed.own.ended().length]).toEqual(["gone", [], 2]);
});
