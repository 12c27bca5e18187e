// The plugin for each of OpenCode 2's terminals. Only a terminal can answer a form.
import { setTimeout as sleep } from "node:timers/promises";
import { awaitAnswer, checkInTime, companionId, Refusal, tellOutcome } from "./link.js";
import { agentLabelled, connectTerminal, drawnLabels } from "./terminal.js";

const FIRST_RETRY_MS = 200;
const LAST_RETRY_MS = 3000;

export function setup({ client, data: { session, location }, renderer, ui }) {
  const stopped = new AbortController();
  const offered = new Set();

  function view() {
    const route = ui.router.current();
    const front = route.type === "session" ? session.root(route.sessionID) : undefined;
    return { front, tabs: ui.tabs.list().map(({ sessionID }) => sessionID) };
  }

  function openForms({ front, tabs } = view()) {
    const ids = [front ?? [], tabs].flat().flatMap((id) => [id, ...session.family(id)]);
    const formsOf = (id) => [session.form.list(id), session.form.list("global", session.get(id)?.location)];
    return ids.flatMap(formsOf).flatMap((forms) => forms ?? []);
  }

  /** Beckon takes no answer until the server has told it of the form, or while another terminal offers it. */
  async function offer({ location, ...form }) {
    const isOpen = () => !stopped.signal.aborted && openForms().some(({ id }) => id === form.id);
    for (let pause = FIRST_RETRY_MS; isOpen(); pause = Math.min(pause * 2, LAST_RETRY_MS)) {
      const given = companionId() && (await awaitAnswer(JSON.stringify({ id: form.id, form })));
      const input = { sessionID: form.sessionID, formID: form.id, ...given };
      if (given && isOpen()) {
        await session.form[given.answer ? "reply" : "cancel"](input, location);
        await tellOutcome(form.id, "taken");
      } else if (given) await tellOutcome(form.id, "answered");
      await sleep(pause, undefined, { ref: false });
    }
  }

  function look() {
    const seen = view();
    for (const form of openForms(seen)) {
      if (offered.has(form.id)) continue;
      offered.add(form.id);
      offer(form)
        .catch(() => {})
        .finally(() => offered.delete(form.id));
    }
    return seen;
  }

  const reveal = (sessionID) => void ui.router.navigate({ type: "session", sessionID });

  /** Each tab has its own mode and model, which can be read only while it is in front. It keeps its draft meanwhile. */
  async function choicesIn(sessionID) {
    const before = { ...ui.router.current() };
    const isBehind = before.sessionID !== sessionID;
    if (isBehind) reveal(sessionID);
    try {
      const [mode] = await drawnLabels(renderer);
      if (ui.router.current().sessionID !== sessionID) throw new Refusal("moved-on");
      const agents = location.agent.list(session.get(sessionID).location) ?? [];
      const { providerID, modelID: id, variant } = ui.model.current();
      return { agent: agentLabelled(mode, agents).id, model: { providerID, id, variant } };
    } finally {
      if (isBehind && ui.router.current().sessionID === sessionID) ui.router.navigate(before);
    }
  }

  /** As for a typed prompt, the session is first switched to what the input box shows. */
  async function reply(sessionID, order) {
    const { front, tabs } = view();
    if (front !== sessionID && !tabs.includes(sessionID)) throw new Refusal("moved-on");
    const { agent, model } = await choicesIn(sessionID);
    if (session.status(sessionID) !== "idle") throw new Refusal("busy");
    checkInTime(order);
    if (session.get(sessionID).agent !== agent) await client.session.switchAgent({ sessionID, agent });
    await client.session.switchModel({ sessionID, model });
    await client.session.prompt({ sessionID, text: order.text });
  }

  connectTerminal({ look, orders: { reply, reveal }, signal: stopped.signal });
  return () => stopped.abort();
}
