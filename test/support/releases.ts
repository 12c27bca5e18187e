import { once } from "node:events";
import { createServer } from "node:http";
import { join } from "node:path";
import { BECKON, onCleanup, read, ROOT, sandbox } from "./sandbox";

export const released = (release, name) => read(join(ROOT, `test/fixtures/release-${release}`, name));

export async function listen(handler = undefined) {
  const server = createServer(handler);
  await once(server.listen(0, "127.0.0.1"), "listening");
  onCleanup(() => server.close());
  return { server, port: server.address().port };
}

/** A sandbox with all that a release's fixtures refer to. `localise` fills in their placeholders. */
export async function standInsForFixtures() {
  const box = sandbox({ config: null });
  const far = sandbox();
  const agents = Object.fromEntries(["a", "b", "c", "d", "e"].map((id) => [id, box.agent(id)]));
  const pushed = [];
  const ntfy = await listen((request, response) => {
    pushed.push(request.url);
    response.end();
  });
  const spare = await listen();
  await once(spare.server.close(), "close");

  const localise = (text) =>
    text
      .replace(/\b(?:424[2-6]|40211)\b/g, (n) => (n === "40211" ? spare.port : Object.values(agents)[n - 4242].pid))
      .replaceAll("127.0.0.1:1/", `127.0.0.1:${ntfy.port}/`)
      .replaceAll("/home/far/beckon.js", BECKON)
      .replaceAll("/home/far", far.home)
      .replaceAll("/home/user", box.home);
  return { box, agents, pushed, localise };
}
