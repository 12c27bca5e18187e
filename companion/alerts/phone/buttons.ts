import { randomBytes } from "node:crypto";
import { keepConnected } from "../../../shared/backoff";
import { toProblem } from "../../../shared/errors";
import { becomesTrue } from "../../system/wait";
import type { Problems } from "../../system/problems";
import { retryDelay, serverOf, type Account, type Message, type PushServer } from "./ntfy";
import type { Push } from "./wording";

const OPEN_MS = 2000;

const LABELS = { allow: "Allow", deny: "Deny" };

export const unguessable = (): string => randomBytes(16).toString("hex");

export interface Button {
  request: string;
  decision: Push["decisions"][number];
}

/**
 * A button posts its secret to a reply topic, which is listened to for as long as a button is live.
 * The secrets are kept only in memory. The first to arrive invalidates all the buttons of its request.
 */
export function createButtons(server: PushServer, answer: (button: Button) => Promise<void>, problems: Problems) {
  const topic = `beckon-reply-${unguessable()}`;
  const buttons = new Map<string, Button>();
  let listening: AbortController | undefined;
  let isOpen = false;

  function keepOnly(isLive: (request: string) => boolean) {
    for (const [secret, { request }] of buttons) if (!isLive(request)) buttons.delete(secret);
    if (buttons.size) return;
    listening?.abort();
    listening = undefined;
    problems.set("phone buttons");
  }

  function press(secret: string) {
    const button = buttons.get(secret);
    if (!button) return;
    keepOnly((request) => request !== button.request);
    void answer(button);
  }

  function listen(account: Account, signal: AbortSignal) {
    function open() {
      isOpen = true;
      problems.set("phone buttons");
    }
    function onLost(reason: unknown, failures: number) {
      isOpen = false;
      const { message, ...problem } = toProblem(reason);
      problems.set("phone buttons", { ...problem, message: `The phone's buttons do not work. ${message}` });
      return retryDelay(reason, failures);
    }
    isOpen = false;
    return keepConnected(() => server.subscribe(account, { open, message: press }, signal), onLost, signal);
  }

  return {
    keepOnly,
    /** Waits for the subscription to open: a server that keeps no cache would lose an earlier press. */
    ready: () => becomesTrue(async () => isOpen || !listening, OPEN_MS),
    issue({ url: topicUrl, token }: Account, request: string, decisions: Push["decisions"]): Message["actions"] {
      const url = serverOf(topicUrl) + topic;
      if (decisions.length && !listening) {
        listening = new AbortController();
        void listen({ url, token }, listening.signal);
      }
      return decisions.map((decision) => {
        const body = unguessable();
        buttons.set(body, { request, decision });
        return { action: "http", label: LABELS[decision], url, body, clear: true };
      });
    },
  };
}
