// The ways to reach Beckon's companion: its hook script, and its socket.
import { execFile } from "node:child_process";
import { statSync } from "node:fs";
import { request } from "node:http";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";
import { setTimeout as sleep } from "node:timers/promises";

const COMMAND = "@COMMAND@";
const SOCKET = "@SOCKET@".replace(/^~/, homedir);

/** Resolves with what the hook printed. */
export const runHook = (event, body) =>
  new Promise((resolve) => {
    const hook = execFile("/bin/sh", ["-c", COMMAND, "sh", event], (_, output) => resolve(output));
    hook.stdin.on("error", () => {}).end(body);
  });

/** The dialog stays up meanwhile. Resolves with nothing if it is answered there, or Beckon takes no answer to it. */
export async function awaitAnswer(body) {
  const output = await runHook("PermissionRequest", body);
  return output ? JSON.parse(output) : undefined;
}

/** Says what became of an answer: it was "taken", or the terminal had "approved" or "answered" the request first. */
export const tellOutcome = (id, outcome) => runHook("answer.outcome", JSON.stringify({ id, outcome }));

/** Differs for each companion that starts. Undefined while there is none. */
export function companionId() {
  try {
    return statSync(SOCKET).ctimeMs;
  } catch {
    return undefined;
  }
}

/** Its message is one of the names in the companion's refusals.ts, which has the words. */
export class Refusal extends Error {}

export function checkInTime({ expiresAt }) {
  if (Date.now() >= expiresAt) throw new Refusal("late");
}

/** Keeps a request open, which Beckon answers with an order. Each of `orders` throws if it cannot be done. */
export async function listen(listener, orders, signal) {
  const post = (path, body = {}) =>
    new Promise((resolve, reject) => {
      const onResponse = (response) =>
        response.statusCode < 300 ? resolve(text(response)) : reject(response.resume());
      const sent = request({ socketPath: SOCKET, path, method: "POST", agent: false, signal }, onResponse);
      // The request must not keep `opencode run` from exiting.
      sent
        .on("socket", (socket) => socket.unref?.())
        .on("error", reject)
        .end(JSON.stringify(body));
    });

  async function carryOut(order) {
    const attempt = async () => {
      checkInTime(order);
      return { result: await orders[order.do](order.conversation, order) };
    };
    const refuse = (error) => ({ refusal: error instanceof Refusal ? error.message : "failed" });
    await post("/outcome", { id: order.id, ...(await attempt().catch(refuse)) });
  }

  while (!signal.aborted) {
    const order = await post(`/orders/opencode/${listener}`).catch(() => sleep(2000, "", { ref: false }));
    if (order) carryOut(JSON.parse(order)).catch(() => {});
  }
}
