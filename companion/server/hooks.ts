import type { IncomingMessage } from "node:http";
import * as z from "zod";
import type { Hook } from "../agents/observer";
import { firstItems, id, parsePayload } from "../agents/kit/fields";
import type { Observers } from "../agents/runtime/observers";
import { readJson, readJsonOrStart } from "./body";
import { hasHungUp, notFound } from "./http";

export type HookListener = Pick<Observers, "hear" | "awaitAnswer" | "awaitAnswerAgain" | "orders">;

/** Hooks that a plugin has queued, each with the time at which it happened. */
const batch = z.object({
  env: z.record(z.string(), z.string()),
  hooks: firstItems(z.object({ event: id, at: z.number(), payload: z.unknown() })),
});

/** Serves what runs beside or inside an agent: the hook script, and the plugins that wait for orders. */
export async function serveHook(request: IncomingMessage, gone: Promise<unknown>, agents: HookListener) {
  const [, route, name = ""] = /^\/(hold|orders|hooks)\/([\w./-]{1,300})$/.exec(request.url ?? "") ?? [];
  if (request.url === "/hold-again")
    return JSON.stringify(await agents.awaitAnswerAgain(await readJson(request), gone));
  if (request.url === "/outcome") {
    agents.orders.hearOutcome(await readJson(request));
    return undefined;
  }
  if (route === "hooks") return hearBatch(name, await readJson(request), agents);
  if (route) request.resume();
  if (route === "hold") return JSON.stringify(await agents.awaitAnswer(name, gone));
  if (route === "orders") return agents.orders.listen(name, gone);

  const { agent, hook } = await readHook(request);
  const { ticket, keep, print } = await agents.hear(agent, hook);
  if (ticket) return `hold ${ticket}${keep}`;
  return print && `print ${print}`;
}

async function hearBatch(agent: string, body: unknown, agents: HookListener): Promise<undefined> {
  const { env, hooks } = parsePayload(batch, body);
  await Promise.all(hooks.map((hook) => agents.hear(agent, { ...hook, env, at: Math.min(hook.at, Date.now()) })));
}

/** Reads one `POST /hook/<agent>/<event>`. Nothing of a request that is refused reaches a session. */
async function readHook(request: IncomingMessage): Promise<{ agent: string; hook: Hook }> {
  const at = Date.now();
  const { socket } = request;
  const [, agent, event, query] = /^\/hook\/([\w-]{1,64})\/([\w.-]{1,64})(\?.*)?$/.exec(request.url ?? "") ?? [];
  if (!agent || !event) throw notFound();

  const { PPID = "", ...env } = readEnv(request, query);
  const parent = /^\d{1,9}$/.test(PPID) ? Number(PPID) : undefined;
  // The hook script and the plugins send each hook once, and give up early. Another caller is told to send it again.
  const isScript = "beckon-script" in request.headers;
  const body = isScript ? await readJsonOrStart(request) : { payload: await readJson(request) };
  const late = await hasHungUp(socket);
  return { agent, hook: { event, ...body, at, late, env, parent } };
}

/** The hook script has a header for each variable. A plugin has them in the query, since Bun may join such headers. */
function readEnv({ headersDistinct }: IncomingMessage, query?: string): Record<string, string> {
  const inHeaders = (headersDistinct["beckon-env"] ?? []).map((header) => {
    // Node reads a header as Latin-1; the shell sent UTF-8.
    const [, name = "", value = ""] = /^(\w+)=(.*)$/s.exec(Buffer.from(header, "latin1").toString()) ?? [];
    return [name, value] as const;
  });
  return Object.fromEntries([...inHeaders, ...new URLSearchParams(query)].filter(([, value]) => value));
}
