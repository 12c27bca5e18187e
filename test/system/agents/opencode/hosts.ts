import { mkdirSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { sandbox, write } from "../../../support/sandbox";

/** Each host loads the installed plugin as OpenCode does, reads events from its input, and prints the calls it gets. */
const PRELUDE = `
const lines = (await import("node:readline")).createInterface({ input: process.stdin })[Symbol.asyncIterator]();
const events = (async function* () { for await (const line of lines) yield JSON.parse(line); })();
const call = (name) => async (input) => console.log(name, JSON.stringify(input));`;

const HOSTS = {
  version1: `
const { default: plugin } = await import(PLUGINS + "/beckon.js");
const listener = (await import("node:net")).createServer((peer) => peer.on("error", () => {}));
await new Promise((done) => listener.listen(0, "127.0.0.1", done).unref());
const { port } = listener.address();
const client = { _client: { post: async ({ url, body }) => (await call(url)(body), {}) } };
const hooks = await plugin.server({ client, directory: "/srv/shop", serverUrl: new URL("http://127.0.0.1:" + port) });
for await (const event of events) await hooks.event({ event });`,

  version2: `
const { default: plugin } = await import(PLUGINS + "/beckon.js");
plugin.setup({
  location: { directory: "/srv/shop" },
  event: { subscribe: () => events },
  session: { get: async () => ({ location: { directory: "/srv/shop" } }), prompt: call("prompt"), interrupt: call("interrupt") },
  permission: { reply: call("permission") },
});`,

  // Its one argument is the conversation that it shows.
  terminal1: `
const { default: plugin } = await import(PLUGINS + "/beckon/tui.js");
const route = { current: { name: "session", params: { sessionID: process.argv[2] } } };
await plugin.tui({ route, lifecycle: new AbortController(), state: { session: { get() {}, status() {} } } });
for await (const _ of events);`,

  // Its one argument says which tabs and forms it has. The first tab is in front.
  terminal2: `
const { default: plugin } = await import(PLUGINS + "/beckon/tui.js");
let { tabs, forms = [] } = JSON.parse(process.argv[2]);
let route = { type: "session", sessionID: tabs[0] };
const form = { list: (id) => forms.filter(({ sessionID }) => sessionID === id), reply: (input) => ((forms = []), call("form")(input)) };
plugin.setup({
  data: { session: { root: (id) => id, family: () => [], get() {}, form } },
  ui: { router: { current: () => route, navigate: (to) => call("navigate")((route = to)) }, tabs: { list: () => tabs.map((sessionID) => ({ sessionID })) } },
});
for await (const _ of events);`,
};

/** A home with the plugin installed, and stand-ins for the OpenCode processes that load it. */
export async function installed() {
  const box = sandbox();
  const plugins = join(box.home, ".config/opencode/plugins");
  mkdirSync(plugins, { recursive: true });
  await box.beckon("setup", "--yes", "--no-service");
  write(join(box.home, "package.json"), { type: "module" });

  function commandOf(host, ...args) {
    const script = join(box.home, host, "opencode");
    write(script, `const PLUGINS = ${JSON.stringify(pathToFileURL(plugins))};${PRELUDE}${HOSTS[host]}`);
    return [process.execPath, script, ...args];
  }

  function start(host, ...args) {
    const [program, ...rest] = commandOf(host, ...args);
    const child = box.background(program, rest, { stdio: "pipe" });
    let calls = "";
    child.stdout.on("data", (chunk) => (calls += chunk));
    function emit(type, fields) {
      const data = { sessionID: "a", ...fields };
      const event = host === "version1" ? { type, properties: data } : { id: crypto.randomUUID(), type, data };
      child.stdin.write(`${JSON.stringify({ ...event, location: { directory: "/srv/shop" } })}\n`);
    }
    return { child, emit, calls: () => calls };
  }
  return { box, plugins, file: join(plugins, "beckon.js"), commandOf, start };
}
