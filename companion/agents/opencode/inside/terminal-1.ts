// The plugin for each of OpenCode 1's terminals.
import { untilTaken } from "../../kit/steering";
import { checkInTime, Refused } from "../../kit/take-orders";
import type { SentOrder } from "../../runtime/orders";
import type { Orders } from "../../kit/link";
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
    session: {
      promptAsync(prompt: Prompt, options: Throwing): Promise<unknown>;
      prompt(prompt: Prompt & { noReply: true }, options: Throwing): Promise<{ data: { info: { id: string } } }>;
      deleteMessage(message: { sessionID: string; messageID: string }, options: Throwing): Promise<unknown>;
    };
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
      /** A reply's `parentID` is the last prompt that the model was given. Ids sort by age. */
      messages(id: string): { parentID?: string }[];
      permission(id: string): unknown[];
      question(id: string): unknown[];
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

  const isAsking = (id: string) => state.session.permission(id).length + state.session.question(id).length > 0;

  function checkReady({ do: order, conversation }: SentOrder) {
    if (shown() !== conversation) throw new Refused("moved-on");
    if (order === "steer" ? isAsking(conversation) : isBusy(conversation)) throw new Refused("busy");
  }

  /** The prompt as if it had been typed, in the mode and for the model that the input box shows. */
  async function promptFor(order: SentOrder & { text: string }): Promise<Prompt> {
    checkReady(order);
    const { data: modes } = await client.app.agents({}, { throwOnError: true });
    const [mode, ...labels] = await drawnLabels(renderer);
    checkReady(order);
    checkInTime(order);
    const agent = modeLabelled(mode, modes).name;
    const { model, variant } = modelLabelled(labels.slice(labels.indexOf("·")));
    return { sessionID: order.conversation, agent, model, variant, parts: [{ type: "text", text: order.text }] };
  }

  const orders: Orders = {
    reveal: ({ conversation }) => route.navigate("session", { sessionID: conversation }),

    async reply(order) {
      await client.session.promptAsync(await promptFor(order), { throwOnError: true });
    },

    /** The running turn reads the conversation anew before each request to the model. */
    async steer(order) {
      const prompt = await promptFor(order);
      const { sessionID } = prompt;
      const { data } = await client.session.prompt({ ...prompt, noReply: true }, { throwOnError: true });
      const messageID = data.info.id;
      await untilTaken({
        isTaken: () => state.session.messages(sessionID).some(({ parentID = "" }) => parentID >= messageID),
        isBusy: () => isBusy(sessionID),
        takeBack: () => client.session.deleteMessage({ sessionID, messageID }, { throwOnError: true }),
      });
    },
  };
  connectTerminal(look, orders, lifecycle.signal);
}
