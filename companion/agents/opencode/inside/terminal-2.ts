// The plugin for each of OpenCode 2's terminals. Only a terminal can answer a form.
import { untilTaken } from "../../kit/steering";
import { checkInTime, Refused } from "../../kit/take-orders";
import type { SentOrder } from "../../runtime/orders";
import type { Given, Receipt } from "../reports";
import { NO_SESSION, type Form, type Location } from "./events-2";
import type { Orders } from "../../kit/link";
import { connectTerminal, drawnLabels, modeLabelled, type Mode, type Renderer } from "./screen";

type Of = { sessionID: string };
type Listing = { list(session: string): { id: string }[] | undefined };
type Route = { type: string; sessionID?: string };

interface Host {
  client: {
    session: {
      switchAgent(choice: Of & { agent: string }): Promise<unknown>;
      switchModel(choice: Of & { model: { providerID: string; id: string; variant?: string } }): Promise<unknown>;
      prompt(prompt: Of & { text: string }): Promise<{ id: string }>;
      inbox: { cancel(prompt: Of & { inboxID: string }): Promise<unknown> };
    };
  };
  data: {
    location: { agent: { list(location?: Location): (Mode & { id: string })[] | undefined } };
    session: {
      get(id: string): { agent?: string; location: Location } | undefined;
      root(id: string): string;
      family(id: string): string[];
      status(id: string): string;
      /** A prompt is among the messages as soon as it is sent, and pending until the model is given it. */
      message: Listing;
      pending: Listing;
      permission: Listing;
      form: {
        list(id: string, location?: Location): (Form & { location?: Location })[] | undefined;
        reply(reply: Of & { formID: string; answer: object }, location?: Location): Promise<unknown>;
        cancel(form: Of & { formID: string }, location?: Location): Promise<unknown>;
      };
    };
  };
  renderer: Renderer;
  ui: {
    model: { current(): { providerID: string; modelID: string; variant?: string } };
    router: { current(): Route; navigate(route: Route): void };
    tabs: { list(): Of[] };
  };
}

export function setup({ client, data: { session, location }, renderer, ui }: Host): () => void {
  function look() {
    const { type, sessionID } = ui.router.current();
    const front = type === "session" && sessionID ? session.root(sessionID) : undefined;
    return { front, tabs: ui.tabs.list().map((tab) => tab.sessionID), left: [] };
  }

  function checkHas(sessionID: string) {
    const { front, tabs } = look();
    if (front !== sessionID && !tabs.includes(sessionID)) throw new Refused("moved-on");
  }

  const reveal = (sessionID: string) => ui.router.navigate({ type: "session", sessionID });

  /** Each tab has its own mode and model, which can be read only while it is in front. It keeps its draft meanwhile. */
  async function choicesIn(sessionID: string) {
    const before = { ...ui.router.current() };
    const isBehind = before.sessionID !== sessionID;
    if (isBehind) reveal(sessionID);
    try {
      const [mode] = await drawnLabels(renderer);
      if (ui.router.current().sessionID !== sessionID) throw new Refused("moved-on");
      const modes = location.agent.list(session.get(sessionID)?.location) ?? [];
      const { providerID, modelID: id, variant } = ui.model.current();
      return { agent: modeLabelled(mode, modes).id, model: { providerID, id, variant } };
    } finally {
      if (isBehind && ui.router.current().sessionID === sessionID) ui.router.navigate(before);
    }
  }

  function formsIn(root: string) {
    const formsOf = (id: string) => [session.form.list(id), session.form.list(NO_SESSION, session.get(id)?.location)];
    return [root, ...session.family(root)].flatMap(formsOf).flatMap((forms) => forms ?? []);
  }

  const isBusy = (id: string) => session.status(id) !== "idle";
  const isAsking = (root: string) =>
    formsIn(root).length > 0 || [root, ...session.family(root)].some((id) => session.permission.list(id)?.length);

  /** As for a typed prompt, the session is first switched to what the input box shows. */
  async function send(order: SentOrder & { text: string }) {
    const { conversation: sessionID, text } = order;
    checkHas(sessionID);
    const { agent, model } = await choicesIn(sessionID);
    if (order.do === "steer" ? isAsking(sessionID) : isBusy(sessionID)) throw new Refused("busy");
    checkInTime(order);
    if (session.get(sessionID)?.agent !== agent) await client.session.switchAgent({ sessionID, agent });
    await client.session.switchModel({ sessionID, model });
    return client.session.prompt({ sessionID, text });
  }

  const orders: Orders = {
    reveal: ({ conversation }) => reveal(conversation),

    async reply(order) {
      await send(order);
    },

    async steer(order) {
      const { conversation: sessionID } = order;
      const { id: inboxID } = await send(order);
      const isIn = ({ list }: Listing) => !!list(sessionID)?.some(({ id }) => id === inboxID);
      await untilTaken({
        isTaken: () => isIn(session.message) && !isIn(session.pending),
        isBusy: () => isBusy(sessionID),
        takeBack: () => client.session.inbox.cancel({ sessionID, inboxID }),
      });
    },

    async answer({ conversation, request, answer }): Promise<Receipt> {
      checkHas(conversation);
      const form = formsIn(conversation).find(({ id }) => id === request);
      if (!form) return "answered";
      const { values } = answer as Given;
      const which = { sessionID: form.sessionID, formID: form.id };
      if (values) await session.form.reply({ ...which, answer: values }, form.location);
      else await session.form.cancel(which, form.location);
      return "taken";
    },
  };

  const stopped = new AbortController();
  connectTerminal(look, orders, stopped.signal);
  return () => stopped.abort();
}
