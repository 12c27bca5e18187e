import fc from "fast-check";
import { startClaude } from "../../unit/agents/claude/replay";

const PID = 100;
const ENV = { CLAUDE_PID: `${PID}` };
const REST_MS = 20_000;

const hook = (event, payload = {}) => ({ event, payload });
const status = (name) => ({ status: name });

/** Turns as Claude Code plays them, cut off at any point. Each step is 100 ms after the last. */
const story = fc
  .tuple(
    fc.array(
      fc.record({
        calls: fc.array(fc.constantFrom("runs", "is allowed", "is refused"), { maxLength: 3 }),
        ending: fc.constantFrom("Stop", "StopFailure", "Interrupt"),
      }),
      { minLength: 1, maxLength: 3 },
    ),
    fc.nat(),
  )
  .map(([turns, cut]) => {
    const moments = turns.flatMap(({ calls, ending }, turn) => {
      const prompt_id = `turn ${turn}`;
      const tools = calls.flatMap((fate, n) => {
        const asked = { prompt_id, tool_name: "Bash", tool_input: { command: `${turn}.${n}` } };
        const call = { ...asked, tool_use_id: `${turn}.${n}` };
        const dialog = fate === "runs" ? [] : [[hook("PermissionRequest", asked), status("waiting")], [status("busy")]];
        return [[hook("PreToolUse", call)], ...dialog, ...(fate === "is refused" ? [] : [[hook("PostToolUse", call)]])];
      });
      return [
        [hook("UserPromptSubmit", { prompt_id }), status("busy")],
        ...tools,
        [hook(ending, { prompt_id }), status("idle")],
      ];
    });
    return moments
      .slice(0, 1 + (cut % moments.length))
      .flatMap((steps, i) => steps.map((step) => ({ ...step, at: 1000 * (i + 1) })));
  });

function deliver(run, { event, payload, status, at }, t) {
  if (event) return run.hook(t, event, { session_id: "a", ...payload }, ENV);
  const waitingFor = status === "waiting" ? "permission prompt" : undefined;
  return run.pidFile(t, PID, { pid: PID, sessionId: "a", status, waitingFor, statusUpdatedAt: at });
}

async function play(arrivals) {
  const run = await startClaude();
  for (const [step, t] of arrivals.toSorted(([, a], [, b]) => a - b)) await deliver(run, step, t);
  await run.runTo(Math.max(...arrivals.map(([, t]) => t)) + REST_MS);
  return run;
}

const outcomeOf = ({ ledger }) =>
  ledger
    .rows()
    .map(({ state, reason, unseen, requests }) => [state, reason, unseen, requests.map(({ summary }) => summary)]);

/**
 * What the transport can do to a story. Tool events are not awaited, so they can be any amount late. The pid file is
 * read a moment after it is written. The other hooks are awaited, and so in order, but a second copy may follow.
 */
const disorder = story.chain((steps) =>
  fc.tuple(
    fc.constant(steps),
    fc
      .tuple(
        ...steps.map(({ event = "" }) =>
          fc.array(fc.nat(event.includes("Tool") ? 8000 : event ? 0 : 400), { minLength: 1, maxLength: 2 }),
        ),
      )
      .map((delays) => steps.flatMap((step, i) => delays[i].map((delay) => [step, step.at + delay]))),
  ),
);

test("evidence that comes twice or late ends in the same state", async () => {
  await fc.assert(
    fc.asyncProperty(disorder, async ([steps, arrivals]) => {
      expect(outcomeOf(await play(arrivals))).toEqual(outcomeOf(await play(steps.map((step) => [step, step.at]))));
    }),
    { seed: 4, numRuns: 600 },
  );
});

test("however it comes, each dialog has at most one alert", async () => {
  await fc.assert(
    fc.asyncProperty(disorder, async ([steps, arrivals]) => {
      const dialogs = steps.filter(({ status }) => status === "waiting").map(({ at }) => at);
      const alerted = (await play(arrivals)).alerts.flatMap(({ kind, t }) =>
        kind === "waiting" ? [dialogs.findLast((at) => at <= t)] : [],
      );
      expect(alerted).toEqual([...new Set(alerted)]);
      expect(dialogs).toEqual(expect.arrayContaining(alerted));
      if (steps.at(-1).status === "waiting") expect(alerted).toContain(dialogs.at(-1));
    }),
    { seed: 5, numRuns: 600 },
  );
});

/** Anything at all, in any order. Commands and call ids repeat, which is what makes a mix-up possible. */
const anyStep = fc.oneof(
  fc.record({
    event: fc.constantFrom(
      "PermissionRequest",
      "PreToolUse",
      "PostToolUse",
      "UserPromptSubmit",
      "Stop",
      "Interrupt",
      "Notification",
    ),
    payload: fc.record(
      {
        tool_name: fc.constant("Bash"),
        tool_input: fc.constantFrom({ command: "one" }, { command: "two" }),
        tool_use_id: fc.constantFrom("1", "2"),
        agent_id: fc.constant("helper"),
        notification_type: fc.constantFrom("permission_prompt", "idle_prompt"),
      },
      { requiredKeys: ["tool_name", "tool_input"] },
    ),
  }),
  fc.constantFrom("waiting", "busy", "idle").map(status),
);
const gap = fc.constantFrom(0, 10, 700, 5000, 700_000);

test("no sequence alerts twice for one wait", async () => {
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(anyStep, gap), { maxLength: 25, size: "max" }), async (steps) => {
      const run = await startClaude();
      let t = 1000;
      for (const [step, wait] of steps) await deliver(run, { ...step, at: (t += wait) }, t);
      await run.runTo(t + REST_MS);
      // A wait ends when the row is seen to work or to rest, or when all of its requests close. Doubt does not end it.
      const idsOf = (frame) => frame?.rows[0].requests.map(({ id }) => id) ?? [];
      const isCleared = (frame, last) => idsOf(last).length && !idsOf(last).some((id) => idsOf(frame).includes(id));
      const ends = run.frames
        .filter((frame, i) => /running|idle/.test(frame.rows[0].state) || isCleared(frame, run.frames[i - 1]))
        .map(({ t }) => t);
      const alerts = run.alerts.filter(({ kind }) => kind === "waiting").map(({ t }) => t);
      for (const [i, at] of alerts.slice(1).entries())
        expect(ends.some((end) => end >= alerts[i] && end <= at)).toBe(true);
    }),
    { seed: 6, numRuns: 600 },
  );
});

/** As `deliver`, but from an attended terminal, and it returns the reply to a hook. */
function hear(run, step, at) {
  if (!step.event) return deliver(run, { ...step, at }, at);
  return run.hook(at, step.event, { session_id: "a", ...step.payload }, { ...ENV, CLAUDE_CODE_ENTRYPOINT: "cli" });
}

test("no sequence lets an answer reach another request, or one request twice", async () => {
  const asking = anyStep.filter(({ event }) => event === "PermissionRequest");
  const action = fc.oneof(anyStep, asking, fc.record({ answer: fc.nat() }), fc.record({ hangUp: fc.nat() }));
  let delivered = 0;
  await fc.assert(
    fc.asyncProperty(fc.array(fc.tuple(action, gap), { maxLength: 30, size: "max" }), async (steps) => {
      const run = await startClaude();
      let t = 1000;
      const open = () => run.ledger.get("claude:a")?.requests ?? [];
      const [hooks, sent] = [[], []];

      for (const [step, wait] of steps) {
        t += wait;
        const chosen = hooks[(step.answer ?? step.hangUp) % hooks.length];
        if ("answer" in step) {
          // As a list that is out of date would, it may name a request that is long over.
          const answer = chosen && { decision: "deny", message: chosen.id };
          if (chosen && (await run.agents.answer(chosen.session, chosen, answer))) sent.push(chosen.id);
        } else if ("hangUp" in step) chosen?.hangUp();
        else {
          const before = open();
          const { ticket } = (await hear(run, step, t)) ?? {};
          if (!ticket) continue;
          // The request as a list shows it, found without a look at the hold.
          const fresh = open().find(({ id }) => !before.some((known) => known.id === id));
          expect(fresh.summary).toBe(`Bash: ${step.payload.tool_input.command}`);
          const held = { id: fresh.id, session: run.ledger.get("claude:a") };
          const gone = new Promise((resolve) => (held.hangUp = resolve));
          void run.agents
            .awaitAnswer(ticket, gone)
            .then(
              (printed) =>
                printed &&
                (held.printed = [printed.hookSpecificOutput.decision.message, open().some(({ id }) => id === held.id)]),
            );
          hooks.push(held);
        }
        await Promise.resolve();
      }
      const printed = hooks.filter((held) => held.printed);
      expect(printed.map((held) => held.printed)).toEqual(printed.map(({ id }) => [id, true]));
      expect(sent.toSorted()).toEqual(printed.map(({ id }) => id).sort());
      delivered += sent.length;
    }),
    { seed: 7, numRuns: 600 },
  );
  expect(delivered).toBeGreaterThan(100);
});
