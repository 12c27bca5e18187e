import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { end, eventually, read, write } from "../support/sandbox";
import { shown } from "./agent";
import { codex } from "./codex";
import { askToRun, call, patch, say } from "./responses-api";

jest.setTimeout(180_000);

const TOO_LATE = { code: 1, stderr: expect.stringContaining("Too late") };
const printing = (word) => ({ code: 0, stderr: "", stdout: expect.stringMatching(`^${word}, for `) });

async function codexWithServer() {
  const made = await codex();
  const { box } = made;
  const config = join(box.home, ".codex/config.toml");
  const log = join(box.root, "mcp.log");
  const args = [join(__dirname, "codex-mcp-server.mjs"), log];
  write(log, "");
  write(
    config,
    `${read(config)}\n[mcp_servers.shop]\ncommand = "${process.execPath}"\nargs = ${JSON.stringify(args)}\n`,
  );
  const tui = await made.start();
  const seen = new Set();
  let { companion } = made;

  /** The next request, whole, once the terminal shows `words` too. */
  async function nextRequest(words) {
    const { id } = await eventually(async () => {
      const [{ requests }] = await box.rows();
      expect(requests.filter((each) => !seen.has(each.id))).toHaveLength(1);
      return requests.find((each) => !seen.has(each.id));
    }, 30_000);
    seen.add(id);
    await tui.shows(words);
    return box.ask("getRequest", { request: id });
  }

  return {
    ...made,
    tui,
    nextRequest,
    answer: ({ id }, ...words) => box.beckon("answer", id, ...words),
    received: () => read(log).split("\n").filter(Boolean).map(JSON.parse),
    async whileHung(act) {
      companion.kill("SIGSTOP");
      await act().finally(() => companion.kill("SIGCONT"));
    },
    async restart({ id }) {
      await end(companion);
      companion = await box.serve();
      return eventually(async () => {
        const request = await box.ask("getRequest", { request: id });
        expect(request.answerable).toBe(true);
        return request;
      });
    },
  };
}

const order = (item) => call("mcp__shop__order", { item });
const ask = (message, properties, required = []) =>
  call("mcp__shop__ask", { message, requestedSchema: { type: "object", properties, required } });
const askAsync = (title) => ({
  type: "function_call",
  name: "request_user_input_async",
  arguments: JSON.stringify({ questions: [{ title, options: ["Red", "Blue"] }] }),
});

describeWith(["tmux", "script"], "the real Codex, outside tmux", () => {
  test("an MCP tool's permission and a server's form take the first answer, and only their own", async () => {
    const { box, api, tui, nextRequest, answer, received, restart, whileHung } = await codexWithServer();
    api.script.push(order("tea"), order("tea"), order("ham"), order("egg"), order("jam"));
    await tui.prompt("Go shopping");

    const first = await nextRequest("item: tea");
    expect(first).toMatchObject({ tool: "mcp__shop__order", parts: [{ label: "Item", text: "tea" }] });
    await tui.press("Enter");
    const same = await nextRequest("item: tea");
    expect(await answer(first, "allow")).toMatchObject(TOO_LATE);
    expect(await answer(same, "deny")).toMatchObject(printing("Denied"));

    const ham = await restart(await nextRequest("item: ham"));
    expect(ham.parts).toMatchObject([{ label: "Item", text: "ham" }]);
    expect(await answer(ham, "allow")).toMatchObject(printing("Allowed"));
    expect(await answer(ham, "allow")).toMatchObject(TOO_LATE);

    const egg = await nextRequest("item: egg");
    expect(egg.offer.rule).toBe("allow the tool order of the MCP server shop, with any input");
    expect(await answer(egg, "always")).toMatchObject(printing("Allowed"));
    await box.expectRows([{ reason: "finished" }]);
    expect(received().map(({ item }) => item)).toEqual(["tea", "ham", "egg", "jam"]);
    expect(read(join(box.home, ".codex/config.toml"))).toMatch(/tools\.order\]\napproval_mode = "approve"/);

    const fields = { count: { type: "integer", minimum: 1 }, gift: { type: "boolean" }, note: { type: "string" } };
    const name = ask("Who is it for?", { name: { type: "string" } }, ["name"]);
    const link = call("mcp__shop__ask", {
      mode: "url",
      message: "Pay here",
      url: "https://example.com/",
      elicitationId: "1",
    });
    api.script.push(ask("How many?", fields, ["count", "gift"]), name, name, ask("Sure?", {}), link);
    await tui.prompt("Ask me");

    const form = await restart(await nextRequest("How many?"));
    const choosing = (...choices) => choices.flatMap((choice) => ["--choice", choice]);
    expect(await answer(form, ...choosing("0", "Yes", "Leave empty"))).toMatchObject({
      code: 1,
      stderr: expect.stringContaining(">=1"),
    });
    expect(await answer(form, ...choosing("2", "Yes", "Leave empty"))).toMatchObject(printing("Answered"));

    const typed = await nextRequest("Who is it for?");
    await whileHung(async () => {
      await tui.prompt("Ada");
      await eventually(() => expect(received().at(-1).content).toEqual({ name: "Ada" }));
    });
    const again = await nextRequest("Who is it for?");
    expect(await answer(typed, ...choosing("Grace"))).toMatchObject(TOO_LATE);
    expect((await answer(again, "deny")).code).toBe(0);
    expect(await answer(await nextRequest("Sure?"), "allow")).toMatchObject(printing("Allowed"));

    expect(await nextRequest("Pay here")).toMatchObject({
      answerable: false,
      cannotAnswer: expect.stringContaining("cannot draw"),
    });
    expect(received().slice(4)).toEqual([
      { action: "accept", content: { count: 2, gift: true } },
      { action: "accept", content: { name: "Ada" } },
      { action: "decline" },
      { action: "accept", content: {} },
    ]);
  });

  test("so do input to a terminal, a patch that is always allowed, and an async question", async () => {
    const { box, api, tui, nextRequest, answer, restart } = await codexWithServer();
    const inShop = (file) => join(box.home, "shop", file);
    const type = (word) => (request) => {
      const [, session] = /session_id\D+(\d+)/.exec(JSON.stringify(request.input.filter(({ output }) => output)));
      return call("write_stdin", { session_id: Number(session), chars: `echo ${word} >> typed\n` });
    };
    api.script.push(askToRun("sh", { tty: true, yield_time_ms: 500 }), type("one"), type("two"), type("three"));
    await tui.prompt("Open a shell");
    const shell = await nextRequest("Would you like to run");
    await tui.press("y");

    const one = await nextRequest("echo one");
    expect(one.summary).toBe('Input to a terminal: "echo one >> typed\\n"');
    expect(one.offer.decisions).toEqual(["allow", "deny"]);
    expect(one.parts.slice(0, 3)).toMatchObject([
      { role: "warning", text: expect.stringContaining("outside the sandbox") },
      { label: "Input", text: '"echo one >> typed\\n"' },
      { label: "Goes to", text: "sh" },
    ]);
    expect(await answer(shell, "allow")).toMatchObject(TOO_LATE);
    expect((await answer(one, "deny")).code).toBe(0);
    const two = await nextRequest("echo two");
    await tui.press("y");
    const three = await nextRequest("echo three");
    expect(await answer(two, "deny")).toMatchObject(TOO_LATE);
    expect((await restart(three)).summary).toContain("echo three");
    expect(await answer(three, "allow")).toMatchObject(printing("Allowed"));
    await box.expectRows([{ reason: "finished" }]);
    expect(read(inShop("typed"))).toBe("two\nthree\n");

    api.script.push(
      patch("*** Add File: a.txt", "+red"),
      patch("*** Update File: a.txt", "@@", "-red", "+blue"),
      patch("*** Add File: b.txt", "+red"),
    );
    await tui.prompt("Paint");
    const edit = await nextRequest(/Destination: .*a\.txt/);
    expect(edit.offer.rule).toContain("these files, for the rest of this session");
    expect(await answer(edit, "always")).toMatchObject(printing("Allowed"));
    const other = await restart(await nextRequest(/Destination: .*b\.txt/));
    expect(await answer(other, "deny")).toMatchObject(printing("Denied"));
    await box.expectRows([{ reason: "finished" }]);
    expect([read(inShop("a.txt")), existsSync(inShop("b.txt"))]).toEqual(["blue\n", false]);

    let finish;
    const lastWords = new Promise((resolve) => (finish = () => resolve(say("I will wait."))));
    api.script.push(askAsync("Which door?"), () => lastWords, askAsync("Which wall?"), say("One more."));
    await tui.prompt("Ask me");
    const door = await nextRequest("1 question");
    expect(await answer(door, "--choice", "Red")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("still at work"),
    });
    finish();
    await box.expectRows([{ requests: [{ id: door.id, answerable: true }] }]);
    await restart(door);
    expect(await answer(door, "--choice", "Teal")).toMatchObject(printing("Answered"));
    await tui.shows(/Re: Which door\?\s+Teal/);
    expect(await answer(door, "--choice", "Red")).toMatchObject(TOO_LATE);

    const wall = await nextRequest("One more.");
    const [{ id }] = await box.expectRows([{ requests: [{ id: wall.id, answerable: true }] }]);
    expect((await shown(box, id)).prompt).toBe("Re: Which door?\nTeal");
    await tui.prompt("Say Red it is.");
    await box.expectRows([{ reason: "finished", reply: "Red it is." }]);
    expect(await answer(wall, "--choice", "Blue")).toMatchObject(TOO_LATE);
    expect(JSON.stringify(api.requests.at(-1).input).match(/questionItemId/g)).toHaveLength(1);
  });
});
