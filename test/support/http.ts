import { request } from "node:http";

/** The status, and the refusal if there is one. */
export function post(target, path, body, headers = {}) {
  return new Promise((resolve, reject) => {
    request({ ...target, path, headers, method: "POST", agent: false }, async (response) => {
      const text = (await response.toArray()).join("");
      resolve({ status: response.statusCode, ...(response.statusCode >= 400 && JSON.parse(text).error) });
    })
      .on("error", reject)
      .end(body);
  });
}

export const postHook = (box, event, payload, agent = "claude") =>
  post(
    { socketPath: box.paths.socket },
    `/hook/${agent}/${event}`,
    typeof payload === "string" ? payload : JSON.stringify(payload),
  );
