import { join } from "node:path";
import { onFreePort, wire } from "./ports";
import { eventually, write } from "./sandbox";

/** A real ntfy server behind a `network`, and a phone that is subscribed to the sandbox's topic. */
export async function ntfy(box, settings = {}) {
  const file = join(box.root, "ntfy.yml");
  const direct = (port) => `http://127.0.0.1:${port}`;
  const { port } = await onFreePort(
    (port) => {
      write(file, { "listen-http": `127.0.0.1:${port}`, "visitor-request-limit-burst": 10_000, ...settings });
      return box.background("ntfy", ["serve", "--config", file]);
    },
    async (port) => (await fetch(`${direct(port)}/v1/health`)).ok,
  );
  const network = await wire(port);
  const server = direct(network.port);

  async function events(topic = "topic", headers = {}) {
    const text = await (await fetch(`${direct(port)}/${topic}/json?poll=1`, { headers })).text();
    return text
      .split("\n")
      .filter(Boolean)
      .map((line) => JSON.parse(line));
  }

  return {
    network,
    server,
    url: `${server}/topic`,
    events,
    expectEvents: (expected, ...where) =>
      eventually(async () => {
        const found = await events(...where);
        expect(found).toMatchObject(expected);
        return found;
      }, 30_000),
    /** Does what the app does for an `http` action. The phone has a network of its own. */
    async press({ url, method = "POST", headers, body }) {
      expect((await fetch(url.replace(server, direct(port)), { method, headers, body })).status).toBe(200);
    },
  };
}
