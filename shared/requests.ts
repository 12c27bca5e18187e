import { BeckonError } from "./errors";
import { methods, type Method, type Params, type Reply, type Result } from "./protocol";

const REPLY_MS = 20_000;

export type Ask = <M extends Method>(method: M, params: Params<M>) => Promise<Result<M>>;

/** Pairs requests with their replies, over any transport. `runsScripts` is for a client on the companion's machine. */
export function createRequests(send: (text: string) => void, runsScripts?: true) {
  const pending = new Map<unknown, (result: unknown, error?: Error) => void>();
  let lastId = 0;
  let failure: Error | undefined;

  async function request<M extends Method>(method: M, params: Params<M>): Promise<Result<M>> {
    if (failure) throw failure;
    const id = ++lastId;
    const result = await new Promise((resolve, reject) => {
      const timer = setTimeout(() => {
        settle(undefined, new BeckonError("timeout", `Beckon did not reply to "${method}".`, "Run `beckon doctor`."));
      }, REPLY_MS);
      function settle(result: unknown, error?: Error) {
        clearTimeout(timer);
        pending.delete(id);
        return error ? reject(error) : resolve(result);
      }
      pending.set(id, settle);
      send(JSON.stringify({ type: "request", id, method, params, runsScripts }));
    });
    const { data, error } = methods[method].result.safeParse(result);
    if (!error) return data as Result<M>;
    throw new BeckonError("bad-reply", `The reply to "${method}" is not one that this Beckon reads.`, "Update Beckon.");
  }

  return {
    request,
    hear: ({ id, result, error }: Reply) =>
      pending.get(id)?.(result, error && new BeckonError(error.code, error.message, error.remedy)),
    /** The transport has ended, so every request fails, now and later. */
    fail(error: Error) {
      failure = error;
      for (const settle of pending.values()) settle(undefined, error);
    },
  };
}
