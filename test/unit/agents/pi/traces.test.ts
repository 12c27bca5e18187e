import { pi } from "../../../../companion/agents/pi";
import { startReplay } from "../../../support/replay";
import { EPOCH, outcomeOf, play, readTrace, traceNames } from "../../../support/traces";
import { loadExtension } from "./extension";

async function replay(lines, copies) {
  const run = await startReplay(pi, { startAt: EPOCH });
  const extensions = new Map();
  async function hook(event, payload) {
    for (let copy = 0; copy < copies; copy++) await run.hook(run.clock.now(), event, payload);
  }
  async function onLine({ kind, pid, event, context }, t) {
    if (kind === "exit") await run.exit(t, pid);
    if (kind !== "event") return;
    await run.runTo(t);
    if (event.type === "session_start") {
      if (!extensions.has(pid)) run.world.processes.run(pid, { args: "pi" });
      extensions.set(pid, loadExtension(hook, { pid, ...context }));
    }
    await extensions.get(pid).emit(event.type, event);
  }
  return play(run, lines, onLine);
}

const DONE = "finished: Done.";
const CONFIRM = "permission: bash: sleep 3; touch marker # confirm";

const EXPECTED = {
  compact: {
    rows: "ready working finished working finished working finished working finished working finished",
    alerts: [DONE, DONE, DONE],
  },
  dialogs: {
    rows: "ready working permission[1] working finished working permission[1] working finished working permission[1] working permission[1] working finished working permission[1] working finished working question[1] working finished working question[1] working finished working question[1] working finished",
    alerts: [
      CONFIRM,
      DONE,
      "permission: bash: touch chosen # select",
      DONE,
      "permission: bash: touch one # confirm",
      "permission: bash: touch two # confirm",
      DONE,
      "permission: bash: touch late # timed",
      DONE,
      "question: Question: Which colour?",
      DONE,
      "question: An extension is asking",
      DONE,
      "question: Question: Which step is next?",
      "finished: Plan: paint it.",
    ],
  },
  "interrupt-error": {
    rows: "ready working interrupted working interrupted working failed working retrying finished working retrying failed working retrying failed",
    alerts: [
      "failed: Mock bad request",
      DONE,
      "failed: Mock internal server error",
      "failed: Mock internal server error",
    ],
  },
  "nested-kill9": {
    rows: "ready working finished working permission[1] none",
    alerts: [DONE, CONFIRM],
  },
  sessions: {
    rows: "ready working finished working ready working finished none ready working finished",
    alerts: [DONE, DONE, DONE],
  },
  "turn-and-queue": {
    rows: "ready working finished working finished none",
    alerts: [DONE, DONE],
  },
};

test.each(traceNames("pi"))("%s follows the screen, also when every report arrives twice", async (name) => {
  const lines = readTrace("pi", name);
  for (const copies of [1, 2])
    expect(outcomeOf(lines, await replay(lines, copies))).toEqual({ wrong: [], ...EXPECTED[name] });
});
