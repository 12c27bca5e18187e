// The plugin for each of OpenCode 1's terminals.
import { checkInTime, Refusal } from "./link.js";
import { agentLabelled, connectTerminal, drawnLabels } from "./terminal.js";

export async function tui({ client, lifecycle, renderer, route, state }) {
  /** The conversations that were left while at work. A jump brings one back. */
  const left = new Set();
  let lastFront;

  const rootOf = (id) => (state.session.get(id)?.parentID ? rootOf(state.session.get(id).parentID) : id);
  const shown = () => (route.current.name === "session" ? rootOf(route.current.params.sessionID) : undefined);
  const isBusy = (id) => (state.session.status(id)?.type ?? "idle") !== "idle";

  function look() {
    const front = shown();
    if (lastFront && isBusy(lastFront)) left.add(lastFront);
    left.delete(front);
    lastFront = front;
    return { front, left: [...left] };
  }

  /** The labels are the model's name, its provider's, and the variant if one is chosen. */
  function modelLabelled(labels) {
    const [name, provider, ...rest] = labels.filter((label) => label.trim() !== "·");
    const offered = state.provider
      .filter((each) => each.name === provider)
      .flatMap(({ models }) => Object.values(models));
    const [model, another] = offered.filter((each) => each.name === name);
    if (!model || another) throw new Refusal("unknown-mode");
    const variant = rest.find((label) => Object.hasOwn(model.variants ?? {}, label));
    return { model: { providerID: model.providerID, modelID: model.id }, variant };
  }

  function checkReady(sessionID) {
    if (shown() !== sessionID) throw new Refusal("moved-on");
    if (isBusy(sessionID)) throw new Refusal("busy");
  }

  async function reply(sessionID, order) {
    checkReady(sessionID);
    const { data: agents } = await client.app.agents({}, { throwOnError: true });
    const [mode, ...labels] = await drawnLabels(renderer);
    checkReady(sessionID);
    checkInTime(order);
    const choices = { agent: agentLabelled(mode, agents).name, ...modelLabelled(labels.slice(labels.indexOf("·"))) };
    const parts = [{ type: "text", text: order.text }];
    await client.session.promptAsync({ sessionID, ...choices, parts }, { throwOnError: true });
  }

  const reveal = (sessionID) => void route.navigate("session", { sessionID });
  connectTerminal({ look, orders: { reply, reveal }, signal: lifecycle.signal });
}
