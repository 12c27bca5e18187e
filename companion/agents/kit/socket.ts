// The way to the companion's socket for code that runs inside an agent, and has Node's modules there.
import { request } from "node:http";
import { homedir } from "node:os";
import { text } from "node:stream/consumers";

/** Setup fills this in. */
export const SOCKET = "@SOCKET@".replace(/^~/, homedir);

/** Posts JSON, or an object as that. Resolves with the response's text, and rejects unless that is a success. */
export const post = (
  path: string,
  body: object | string = {},
  signal?: AbortSignal,
  headers?: Record<string, string>,
) =>
  new Promise<string>((resolve, reject) => {
    const sent = request({ socketPath: SOCKET, path: `/${path}`, method: "POST", agent: false, signal, headers });
    // The request must not keep a headless run from exiting. Bun's socket may lack the call.
    sent.on("socket", (socket) => socket.unref?.());
    sent.on("response", (response) => {
      if ((response.statusCode ?? 500) < 300) resolve(text(response));
      else reject(response.resume());
    });
    sent.on("error", reject);
    sent.end(typeof body === "string" ? body : JSON.stringify(body));
  });
