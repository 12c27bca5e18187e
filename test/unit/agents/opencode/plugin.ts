import { randomUUID } from "node:crypto";
import { createTracker } from "../../../../companion/agents/opencode/inside/tracker";
import { readWholeFields } from "../../../../companion/server/json-limits";

/** The plugin's own tracker, whose reports go to `hook` as they would through the hook script. */
export function startTracker(hook, after, bytesHeard = Infinity) {
  const listener = `opencode/${randomUUID()}`;
  let queue = Promise.resolve();

  function send(report) {
    const body = JSON.stringify({ listener, ...report });
    const isPartial = body.length > bytesHeard;
    const payload = isPartial ? readWholeFields(body.slice(0, bytesHeard)) : JSON.parse(body);
    queue = queue.then(() => hook(report.event.type, payload, isPartial));
    return queue;
  }
  return { tracker: createTracker({ send, after }), listener, sent: () => queue };
}

/** A server in a replay's world, which runs its hooks as the process `pid`. */
export function startServer(run, pid, process, bytesHeard = Infinity) {
  run.world.processes.run(pid, process);
  const hook = (event, payload, partial) =>
    run.agents.hear("opencode", { event, payload, partial, env: {}, parent: pid, at: run.clock.now() });
  return startTracker(hook, run.clock.after, bytesHeard);
}
