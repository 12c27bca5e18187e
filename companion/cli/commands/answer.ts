import { createInterface } from "node:readline";
import * as z from "zod";
import type { Client } from "../../../shared/connection";
import { BeckonError, codeOf, messageOf } from "../../../shared/errors";
import type { Answer } from "../../../shared/methods";
import { SHORT_REQUEST_ID } from "../../../shared/sessions";
import { excerpt, parseJson, printable } from "../../../shared/text";
import { describeAnswered, describeSession } from "../../../shared/wording";
import { sessionToActOn, withCompanion } from "../client";
import { printText } from "../output";

type Options = Pick<Answer, "message" | "mode"> & { choice?: string[]; fromBanner?: boolean };
type Choices = NonNullable<Answer["choices"]>;

export async function answer(
  name: string,
  decision: Answer["decision"],
  { message, mode, choice, fromBanner }: Options,
) {
  const choices = choice?.map((text) => z.array(z.string()).safeParse(parseJson(text)).data ?? text);
  await withCompanion(async (client) => {
    try {
      // A banner's request that has closed must not be taken for the name of a session.
      const found = findRequest(client, name) ?? (fromBanner || !name ? undefined : await onlyRequestOf(client, name));
      const request = found?.request.id ?? name;
      const given = { decision, message, mode, choices: choices && (await withSecrets(client, request, choices)) };
      const done = describeAnswered(given, await client.request("answer", { request, ...given }));
      printText(found ? `${done}, for ${describeSession(found.session)}: ${found.request.summary}` : `${done}.`);
    } catch (error) {
      const reason = codeOf(error) === "no-request" ? "That request is no longer open." : messageOf(error);
      if (fromBanner) await client.request("answerFailed", { reason });
      throw error;
    }
  });
}

/** For a secret question, "-" stands for a line of standard input, which stays out of the shell's history and off the screen. */
async function withSecrets(client: Client, request: string, choices: Choices): Promise<Choices> {
  if (!choices.includes("-")) return choices;
  const { questions = [] } = (await client.request("getRequest", { request })).offer ?? {};
  const secrets = [...questions.entries()].filter(([i, { secret }]) => secret && choices[i] === "-");
  if (!secrets.length) return choices;

  // With no output, readline echoes nothing.
  const input = createInterface({ input: process.stdin, terminal: process.stdin.isTTY });
  const lines = input[Symbol.asyncIterator]();
  const given = [...choices];
  for (const [i, { question }] of secrets) {
    if (process.stdin.isTTY) console.error(`${printable(question)} (hidden as you type)`);
    const line = await lines.next();
    given[i] = line.done ? "" : line.value;
  }
  input.close();
  return given;
}

const findRequest = ({ snapshot }: Client, name: string) =>
  snapshot.sessions
    .flatMap((session) => session.requests.map((request) => ({ session, request })))
    .find(({ request: { id } }) => id === name || (name.length === SHORT_REQUEST_ID && id.endsWith(name)));

/** Undefined if no session has that name. */
async function onlyRequestOf({ request }: Client, name: string) {
  const session = await sessionToActOn(name, request).catch((error: unknown) => {
    if (codeOf(error) !== "no-session") throw error;
  });
  if (!session) return undefined;
  const { id, title, state, requests } = session;
  const [only, another] = requests;
  if (only && !another) return { session, request: only };
  if (requests.length) {
    const lines = requests.map((each) => `\n  ${each.id}  ${excerpt(each.summary, 80)}`);
    throw new BeckonError(
      "ambiguous",
      `"${title}" has ${requests.length} open requests.`,
      `Name one of these:${lines.join("")}`,
    );
  }
  if (state !== "waiting")
    throw new BeckonError("no-request", `"${title}" has no open request.`, { action: { name: "list-sessions" } });
  throw new BeckonError("unanswerable", `Beckon did not hear what "${title}" is asking.`, {
    action: { name: "focus", session: id },
  });
}
