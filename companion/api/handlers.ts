import * as z from "zod";
import { BeckonError } from "../../shared/errors";
import { methods, type Method, type Result } from "../../shared/methods";
import { excerpt } from "../../shared/text";
import type { RunScript } from "../terminals/automation";

/** A method's parameters, validated and with their defaults. */
export type Checked<M extends Method> = z.output<(typeof methods)[M]["params"]>;

/** `inClient` runs an AppleScript as a child of the client that asks, if that client has offered to. */
export type Handlers<Of extends Method = Method> = {
  [M in Of]: (params: Checked<M>, inClient?: RunScript) => Result<M> | Promise<Result<M>>;
};

/** Throws unless a client has named a method, and given it valid parameters. */
export function checkCall(name: string, given: unknown): { method: Method; params: Checked<Method> } {
  if (!Object.hasOwn(methods, name)) {
    const message = `There is no method "${excerpt(name, 60)}".`;
    throw new BeckonError("unsupported", message, { advice: "Update Beckon.", action: { name: "repair-app" } });
  }
  const method = name as Method;
  const { data: params, error } = methods[method].params.safeParse(given);
  if (!error) return { method, params };
  throw new BeckonError("bad-params", excerpt(z.prettifyError(error)), `See "${method}" in docs/protocol.md.`);
}
