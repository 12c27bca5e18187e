// Sends a server's events to Beckon, in the terms of OpenCode 1, and repeats what still holds to a new companion.
import { randomUUID } from "node:crypto";
import { setTimeout as sleep } from "node:timers/promises";
import { awaitAnswer, companionId, listen, runHook, tellOutcome } from "./link.js";

const FORWARDED =
  /^(session\.(created|updated|deleted|status|idle|error)|(permission|question|form)\.(asked|replied|rejected))$/;
/** Within this time after Beckon's answer has failed, the event of one that came first has arrived. */
const CROSSING_MS = 100;

/** `about` goes with every event. `answer` gives OpenCode the user's answer to a request, and rejects if that fails. */
export function createReporter({ about, answer }) {
  /** What still holds, for a companion that starts later: each session's facts and status, and each open request. */
  const [facts, requests, statuses, replies] = [new Map(), new Map(), new Map(), new Map()];
  const listener = randomUUID();
  let queue = Promise.resolve();
  let lastApproved;

  // In order, and never awaited, so that OpenCode does not wait for Beckon.
  const enqueue = (step) => void (queue = queue.then(step).catch(() => {}));
  function bodyOf({ properties }) {
    const { sessionID, id, outlivesTurn, status } = properties;
    const lastReply = status?.type === "idle" ? replies.get(sessionID) : undefined;
    // The short fields go first, since only the start of a long body may arrive.
    return JSON.stringify({ sessionID, id, outlivesTurn, listener, ...about, ...properties, lastReply });
  }
  const send = (event, body = bodyOf(event)) => enqueue(() => catchUp().then(() => deliver(event, body)));

  async function deliver({ type, properties }, body) {
    await runHook(type, body);
    // Only a terminal can answer a form: see terminal-2.js.
    if (!/^(permission|question)\.asked$/.test(type)) return;
    awaitAnswer(body)
      .then((given) => given && give(given, properties))
      .catch(() => {});
  }

  async function give(given, request) {
    try {
      if (requests.has(request.id)) {
        await answer(given, request);
        return await tellOutcome(request.id, "taken");
      }
    } catch {
      // The terminal's answer may have been on its way.
      await sleep(CROSSING_MS);
    }
    if (!requests.has(request.id)) await tellOutcome(request.id, lastApproved === request.id ? "approved" : "answered");
  }

  // A new companion must hear what still holds before any other event, or it would take the open requests for closed.
  let known = companionId();
  async function catchUp() {
    const last = known;
    known = companionId();
    if (!known || known === last) return;
    for (const kept of [facts, requests, statuses])
      for (const event of kept.values()) await deliver(event, bodyOf(event));
  }

  const isBusy = (id) => (statuses.get(id)?.properties.status.type ?? "idle") !== "idle";
  const rootOf = (id) =>
    facts.get(id)?.properties.info.parentID ? rootOf(facts.get(id).properties.info.parentID) : id;
  const openIn = (id) => [...requests.values()].filter(({ properties }) => rootOf(properties.sessionID) === id);

  return {
    openIn,

    /** Takes orders, and watches for a new companion. Returns a function that stops both. */
    connect(orders) {
      const stopped = new AbortController();
      const timer = setInterval(enqueue, 2000, catchUp).unref();
      void listen(listener, orders, stopped.signal);
      return () => (clearInterval(timer), stopped.abort());
    },

    /** Without this, an exit in the middle of a turn would look like a crash. */
    async announceExit() {
      const unfinished = [...statuses.keys()].filter(isBusy);
      await Promise.all(unfinished.map((sessionID) => runHook("disposed", JSON.stringify({ sessionID }))));
    },

    /** Returns whether the event was one for Beckon. */
    report(event) {
      const { type, properties: { sessionID, id, requestID, info, status, part } = {} } = event;
      if (part?.type === "text" && part.time?.end) replies.set(part.sessionID, part.text);
      if (!FORWARDED.test(type)) return false;
      const knownInfo = type === "session.updated" && facts.get(info.id)?.properties.info;
      if (knownInfo && knownInfo.title === info.title && knownInfo.directory === info.directory) return true;
      // The companion may have forgotten a conversation that its terminal left and has come back to.
      const wakes = status && statuses.get(sessionID)?.properties.status.type === "idle" && status.type !== "idle";
      if (wakes) replies.delete(sessionID);
      if (wakes && facts.has(sessionID)) send(facts.get(sessionID));
      send(event);

      if (type === "session.deleted") for (const kept of [facts, statuses, replies]) kept.delete(info.id);
      else if (info) facts.set(info.id, event);
      else if (status) statuses.set(sessionID, event);
      else if (type.endsWith(".asked")) requests.set(id, event);
      else requests.delete(requestID);
      const decision = event.properties.reply ?? event.properties.decision;
      if (decision === "once" || decision === "always") lastApproved = requestID;
      if (type !== "session.idle") return true;
      if (rootOf(sessionID) !== sessionID) replies.delete(sessionID);
      for (const [key, { properties }] of requests)
        if (properties.sessionID === sessionID && !properties.outlivesTurn) requests.delete(key);
      return true;
    },
  };
}
