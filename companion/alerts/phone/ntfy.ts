import http, { type IncomingMessage, type RequestOptions } from "node:http";
import https from "node:https";
import { backoff } from "../../../shared/backoff";
import { BeckonError, codeOf, messageOf } from "../../../shared/errors";
import { excerpt, fieldsOf, parseJson, toWireJson } from "../../../shared/text";
import { readLines } from "../../system/lines";
import { localNetworkHint } from "../../system/mac-apps";

const REQUEST_MS = 15_000;
/** ntfy sends a keepalive every 45 s. */
const SILENCE_MS = 100_000;
const MAX_LINE_BYTES = 64 * 1024;

const REJECTED = "phone-rejected";
const DOWN = "phone-down";
const QUOTA_SPENT = "phone-quota";
const DAILY_QUOTA_REACHED = 42908;

export interface Account {
  /** The topic's URL. */
  url: string;
  token: string;
}

export interface Message {
  title: string;
  message: string;
  /** The message's id. Sending the same id again replaces the message, and `clear` takes it. */
  sequence_id?: string;
  actions?: { action: "http"; label: string; url: string; body: string; clear: boolean }[];
}

/** A topic's URL without the topic. The server may be under a path, as in https://example.com/ntfy/. */
export const serverOf = (url: string): string => new URL(".", url).href;
export const topicOf = (url: string): string => url.slice(url.lastIndexOf("/") + 1);

/** Sends the message as JSON, since ntfy's headers cannot carry every character. */
export const publish = (account: Account, message: Message): Promise<void> =>
  send(account, serverOf(account.url), toWireJson({ topic: topicOf(account.url), priority: 4, ...message }));

/** Clears a push from the phone. False if the server refuses, as ntfy does before 2.16. */
export const clear = (account: Account, sequence: string): Promise<boolean> =>
  send(account, `${account.url}/${sequence}/clear`).then(
    () => true,
    (error) => (codeOf(error) === REJECTED ? false : Promise.reject(error)),
  );

async function send(account: Account, url: string, body = ""): Promise<void> {
  (await call(account, url, { method: "PUT", signal: AbortSignal.timeout(REQUEST_MS) }, body)).destroy();
}

/** Reports the topic's cached and new messages. It ends only by throwing. */
export async function subscribe(
  account: Account,
  events: { open(): void; message(text: string): void },
  signal: AbortSignal,
): Promise<never> {
  // What was sent while the connection was down is in the server's cache.
  const stream = await call(account, `${account.url}/json?since=all`, { signal, timeout: SILENCE_MS });
  try {
    for await (const line of readLines(stream, MAX_LINE_BYTES)) {
      const { event, message } = fieldsOf(parseJson(line));
      if (event === "open") events.open();
      if (event === "message" && typeof message === "string") events.message(message);
    }
    throw new Error("it closed the connection");
  } catch (error) {
    throw unreachable(account, error);
  }
}

export const ntfy = { publish, clear, subscribe };
export type PushServer = typeof ntfy;

// No error message names the topic: the topic is as good as a password, and problems are logged.

/** Avoids `fetch`, which on Node 20 never settles if a connection is closed as it opens. */
async function call(account: Account, url: string, options: RequestOptions, body = ""): Promise<IncomingMessage> {
  const { host, protocol } = new URL(url);
  const headers = account.token ? { Authorization: `Bearer ${account.token}` } : {};
  const response = await new Promise<IncomingMessage>((resolve, reject) => {
    const request = (protocol === "https:" ? https : http).request(url, { ...options, headers, agent: false }, resolve);
    request.on("error", (error) => reject(unreachable(account, error)));
    request.on("timeout", () => request.destroy(new Error("it fell silent"))).end(body);
  });
  const status = response.on("error", () => {}).statusCode ?? 0;
  if (status === 200) return response;
  const code = status === 429 ? await errorCodeOf(response) : undefined;
  response.destroy();
  if (code === DAILY_QUOTA_REACHED) {
    const remedy = "Beckon tries again each hour. A longer phone.delaySeconds sends fewer pushes.";
    throw new BeckonError(QUOTA_SPENT, `The ntfy server at ${host} takes no more messages today.`, remedy);
  }
  if (status === 429) {
    const remedy = "Beckon tries again later. A longer phone.delaySeconds sends fewer pushes.";
    throw new BeckonError("phone-limited", `The ntfy server at ${host} says that its rate limit is reached.`, remedy);
  }
  if (status >= 500) throw unreachable(account, `it answered ${status}`);
  const remedy = status === 401 || status === 403 ? "Check phone.token, and what it may access." : "Check phone.url.";
  throw new BeckonError(REJECTED, `The ntfy server at ${host} refused a request (${status}).`, remedy);
}

/** ntfy's own code, which is finer than the HTTP status. */
async function errorCodeOf(response: IncomingMessage): Promise<unknown> {
  const first = await readLines(response, MAX_LINE_BYTES)
    .next()
    .catch(() => undefined);
  return fieldsOf(parseJson(String(first?.value))).code;
}

function unreachable({ url }: Account, error: unknown): BeckonError {
  const reason =
    codeOf(error) === "ABORT_ERR"
      ? "it did not answer in time"
      : excerpt(messageOf(error), 80) || String(codeOf(error));
  const message = `The ntfy server at ${new URL(url).host} cannot be reached: ${reason}.`;
  return new BeckonError(DOWN, message, `Check the network and phone.url.${localNetworkHint(reason)}`);
}

/** The delay before a retry. ntfy allows one more request every 5 s, and ntfy.sh bans clients that ignore that. */
export function retryDelay(error: unknown, failures: number): number {
  if (codeOf(error) === QUOTA_SPENT) return 3_600_000;
  return codeOf(error) === DOWN ? backoff(failures, 2000, 60_000) : backoff(failures, 10_000, 600_000);
}
