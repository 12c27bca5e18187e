// The plugin for each of OpenCode 1's terminals.
import { checkInTime, Refused } from "../../kit/take-orders";
import type { Orders } from "./link";
import { connectTerminal, drawnLabels, modeLabelled, type Mode, type Renderer } from "./screen";

type Throwing = { throwOnError: true };

interface Model {
  id: string;
  providerID: string;
  name: string;
  variants?: object;
}

interface Prompt {
  sessionID: string;
  agent: string;
  model: { providerID: string; modelID: string };
  variant?: string;
  parts: { type: "text"; text: string }[];
}

interface Host {
  client: {
    app: { agents(query: object, options: Throwing): Promise<{ data: Mode[] }> };
    session: { promptAsync(prompt: Prompt, options: Throwing): Promise<unknown> };
  };
  lifecycle: { signal: AbortSignal };
  renderer: Renderer;
  route: {
    current: { name: "session"; params: { sessionID: string } } | { name: "home" };
    navigate(name: "session", params: { sessionID: string }): void;
  };
  state: {
    provider: { name: string; models: Record<string, Model> }[];
    session: {
      get(id: string): { parentID?: string } | undefined;
      status(id: string): { type: string } | undefined;
    };
  };
}

export async function tui({ client, lifecycle, renderer, route, state }: Host): Promise<void> {
  /** The conversations that were left while at work. A jump brings one back. */
  const left = new Set<string>();
  let lastFront: string | undefined;

  function rootOf(id: string): string {
    const parent = state.session.get(id)?.parentID;
    return parent ? rootOf(parent) : id;
  }
  const shown = () => (route.current.name === "session" ? rootOf(route.current.params.sessionID) : undefined);
  const isBusy = (id: string) => (state.session.status(id)?.type ?? "idle") !== "idle";

  function look() {
    const front = shown();
    if (lastFront && isBusy(lastFront)) left.add(lastFront);
    if (front) left.delete(front);
    lastFront = front;
    return { front, tabs: [], left: [...left] };
  }

  /** The labels are the model's name, its provider's, and the variant if one is chosen. */
  function modelLabelled(labels: string[]): Pick<Prompt, "model" | "variant"> {
    const [name, provider, ...rest] = labels.filter((label) => label.trim() !== "·");
    const offered = state.provider
      .filter((each) => each.name === provider)
      .flatMap(({ models }) => Object.values(models));
    const [model, another] = offered.filter((each) => each.name === name);
    if (!model || another) throw new Refused("unknown-mode");
    const variant = rest.find((label) => Object.hasOwn(model.variants ?? {}, label));
    return { model: { providerID: model.providerID, modelID: model.id }, variant };
  }

  function checkReady(sessionID: string) {
    if (shown() !== sessionID) throw new Refused("moved-on");
    if (isBusy(sessionID)) throw new Refused("busy");
  }

  const orders: Orders = {
    reveal: ({ conversation }) => route.navigate("session", { sessionID: conversation }),

    async reply(order) {
      const { conversation: sessionID, text } = order;
      checkReady(sessionID);
      const { data: modes } = await client.app.agents({}, { throwOnError: true });
      const [mode, ...labels] = await drawnLabels(renderer);
      checkReady(sessionID);
      checkInTime(order);
      const agent = modeLabelled(mode, modes).name;
      const { model, variant } = modelLabelled(labels.slice(labels.indexOf("·")));
      const prompt: Prompt = { sessionID, agent, model, variant, parts: [{ type: "text", text }] };
      await client.session.promptAsync(prompt, { throwOnError: true });
    },
  };
  connectTerminal(look, orders, lifecycle.signal);
}
