import { once } from "node:events";
import type { AddressInfo } from "node:net";
import pLimit from "p-limit";
import { codeOf, messageOf, problemOf, type Remedy } from "../../shared/errors";
import { createAlarm, systemClock } from "../system/clock";
import type { Problems } from "../system/problems";
import { authorise } from "./auth";
import type { Endpoint } from "./endpoint";
import { createHttpServer, type Audiences } from "./http";

const RETRY_MS = 5000;

/**
 * Serves clients on 127.0.0.1, with the token. Returns a function that binds the port of the `port` setting.
 * Beckon itself does not need the port, so failing to get it is only a problem to report.
 */
export function listenOnLoopback(endpoint: Endpoint, audiences: Audiences, problems: Problems, signal: AbortSignal) {
  const server = createHttpServer({ admit: (request) => authorise(request, endpoint.token) }, audiences, signal);
  const inTurn = pLimit(1);
  const publishAfter = createAlarm(systemClock, signal, publish);

  async function bind(setting: number) {
    const wanted = setting || endpoint.usualPort;
    if (wanted === endpoint.port || signal.aborted) return;
    if (server.listening) server.close().closeAllConnections();
    try {
      await once(server.listen(wanted, "127.0.0.1"), "listening");
      endpoint.port = (server.address() as AddressInfo).port;
      if (!setting) endpoint.usualPort = endpoint.port;
      problems.set("port");
    } catch (error) {
      endpoint.port = null;
      const cause = codeOf(error) === "EADDRINUSE" ? "is taken" : `cannot be used (${messageOf(error)})`;
      const message = `Port ${wanted} ${cause}. Only clients that use TCP are affected.`;
      const remedy: Remedy = { advice: "Choose another port.", action: { name: "change-setting", key: "port" } };
      problems.set("port", problemOf("no-port", message, remedy));
    }
    publish();
  }

  /** Tries again until it works, as when a full disk has room again. */
  function publish() {
    if (!problems.succeeds("endpoint", endpoint.publish)) publishAfter(RETRY_MS);
  }

  return (setting: number) => inTurn(bind, setting);
}
