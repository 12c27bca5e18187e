import { existsSync } from "node:fs";
import { join } from "node:path";
import { retryDelay } from "../../../../companion/alerts/phone/ntfy";
import { peekState } from "../../../../companion/config/state-file";
import { attended } from "../../../support/crowd";
import { filesHolding } from "../../../support/files";
import { describeWith } from "../../../support/needs";
import { ntfy } from "../../../support/ntfy";
import { BASH, BECKON, end, eventually, QUIET, read, sandbox, write } from "../../../support/sandbox";

const PUSH = { event: "message" };
const CLEAR = { event: "message_clear" };
const TOKEN = "tk_0123456789abcdefghijklmnopqrs";
const bash = (command) => ({ tool_name: "Bash", tool_input: { command } });

async function desk(phoneSettings = {}, serverSettings = () => ({})) {
  const box = sandbox();
  const phone = await ntfy(box, serverSettings(box));
  write(box.paths.config, { ...QUIET, phone: { url: phone.url, delaySeconds: 0.2, ...phoneSettings } });
  return { box, phone, companion: await box.serve() };
}

const storedPushes = (box) => Object.values(peekState(box.paths.state).pushes);

const expectProblems = (box, codes) =>
  eventually(async () => expect((await box.snapshot()).problems.map(({ code }) => code)).toEqual(codes), 30_000);

describeWith(["ntfy"], "the phone", () => {
  test("setup makes a topic, tests it, and keeps it", async () => {
    const box = sandbox({ config: null });
    const phone = await ntfy(box);
    expect(await box.beckon("phone", "setup", "--server", "ntfy.example")).toMatchObject({ code: 2 });
    phone.network.cut();
    expect((await box.beckon("phone", "setup", "--server", phone.server)).stderr).toMatch(/cannot be reached/);
    expect(existsSync(box.paths.config)).toBe(false);

    phone.network.mend();
    const topicOf = async (...args) =>
      /Topic +(beckon-[0-9a-f]{32})\n/.exec((await box.beckon("phone", "setup", ...args)).stdout)[1];
    const topic = await topicOf("--server", phone.server);
    expect((await box.beckon("config", "get", "phone.url")).stdout).toBe(`${phone.server}/${topic}\n`);
    expect((await box.beckon("config", "get")).stdout).toContain("phone.url = (hidden)");
    expect(await topicOf()).toBe(topic);
    await phone.expectEvents([PUSH, PUSH], topic);
    expect(await topicOf("--new")).not.toBe(topic);

    // A token that outlives its URL may be another server's.
    await box.beckon("config", "set", "phone.token", TOKEN);
    await box.beckon("config", "set", "phone.url", "");
    await topicOf("--server", phone.server);
    expect(read(box.paths.config)).not.toContain(TOKEN);
  });

  test("a wait that lasts is pushed once, also across a restart, says little, and is cleared", async () => {
    const { box, phone, companion } = await desk({ delaySeconds: 3 });
    const [brief, muted, lasting] = ["brief", "muted", "lasting"].map((id) => box.agent(id, { cwd: `/srv/${id}` }));
    await muted.hook("PermissionRequest", BASH);
    await box.ask("mute", { session: muted.id });
    await brief.hook("PermissionRequest", BASH);
    await brief.hook("Stop");
    await lasting.hook("UserPromptSubmit", { prompt: "A secret" });
    await lasting.hook("PermissionRequest", BASH);
    const [push] = await phone.expectEvents([{ title: "Needs permission", message: "lasting" }]);
    expect(JSON.stringify(push)).not.toMatch(/secret|npm|actions/);

    await eventually(() => expect(storedPushes(box)).toMatchObject([{ isSent: true }]));
    await end(companion);
    await box.serve();
    await lasting.hook("Stop");
    await phone.expectEvents([PUSH, { ...CLEAR, sequence_id: push.sequence_id }]);
  });

  test("the end of a pause brings the push that it held back", async () => {
    const { box, phone } = await desk({ delaySeconds: 0 });
    await box.ask("pause", { seconds: 600 });
    await box.agent("a").hook("PermissionRequest", BASH);
    await box.expectRows([{ state: "waiting" }]);
    expect(storedPushes(box)).toEqual([]);
    await box.beckon("resume");
    await phone.expectEvents([PUSH]);
  });

  test("a button approves once and only once", async () => {
    const { box, phone } = await desk({ approve: true, delaySeconds: 0 });
    const agent = attended(box);
    const first = await agent.asks(bash("printf 'é\\n' > $HOME/*"));
    const [{ actions }] = await phone.expectEvents([{ message: "Bash\nCommand: printf 'é\\n' > $HOME/*" }]);
    const [allow, deny] = actions;
    expect(actions).toMatchObject([{ action: "http", label: "Allow" }, { label: "Deny" }]);
    expect(allow.url).toMatch(/\/beckon-reply-[0-9a-f]{32}$/);

    // Presses are heard in order, so one of these that counted would make the answer a denial.
    for (const body of [`${deny.body}0`, deny.body.slice(1), "deny", first.id]) await phone.press({ ...deny, body });
    await phone.press(allow);
    expect(await first.decision).toEqual({ behavior: "allow" });
    await phone.expectEvents([PUSH, CLEAR]);

    const second = await agent.asks(bash("rm -r build"));
    const [, , next] = await phone.expectEvents([PUSH, CLEAR, PUSH]);
    for (const button of [allow, deny, ...next.actions.toReversed()]) await phone.press(button);
    expect(await second.decision).toMatchObject({ behavior: "deny" });
    for (const secret of [allow.body, "beckon-reply"]) expect(filesHolding(box.paths.home, secret)).toEqual([]);
    expect(filesHolding(box.paths.home, "/topic")).toEqual(["config.json"]);
  });

  test("a late button does nothing, and the next open dialog takes the push's place", async () => {
    const { box, phone } = await desk({ approve: true });
    const agent = attended(box);
    const first = await agent.asks(bash("one"));
    const second = await agent.asks(bash("two\nlines"));
    const [shown] = await phone.expectEvents([{ message: "Bash\nCommand: one" }]);
    await box.beckon("answer", first.id, "deny");
    const [, next] = await phone.expectEvents([PUSH, { sequence_id: shown.sequence_id, actions: [{ label: "Deny" }] }]);
    await phone.press(shown.actions[0]);
    expect(await box.rows()).toMatchObject([{ requests: [{ id: second.id }] }]);
    await phone.press(next.actions[0]);
    expect(await second.decision).toMatchObject({ behavior: "deny" });
  });

  test("a server that hangs holds up nothing, and a button that is pressed meanwhile is heard later", async () => {
    const { box, phone } = await desk({ approve: true });
    phone.network.silence();
    const { decision } = await attended(box).asks();
    await eventually(() => expect(storedPushes(box)).toMatchObject([{ sequence: expect.any(String) }]));
    await box.agent("b").hook("UserPromptSubmit");
    await box.expectRows([{ state: "waiting" }, { state: "running" }]);

    phone.network.mend();
    const [{ actions }] = await phone.expectEvents([PUSH]);
    await expectProblems(box, []);
    phone.network.cut();
    await expectProblems(box, ["phone-down"]);
    await phone.press(actions[0]);
    phone.network.mend();
    expect(await decision).toEqual({ behavior: "allow" });
  });

  test.each([
    ["phone-limited", { "visitor-request-limit-burst": 1, "visitor-request-limit-replenish": "1h" }, 10_000],
    ["phone-quota", { "visitor-message-daily-limit": 1 }, 3_600_000],
  ])("%s is reported, and the server is left alone for long enough", async (code, limits, delay) => {
    const { box } = await desk({}, () => limits);
    for (const id of ["a", "b"]) await box.agent(id).hook("PermissionRequest", BASH);
    await expectProblems(box, [code]);
    expect(retryDelay({ code }, 1)).toBe(delay);
  });

  test("a machine that hangs holds up no other push, loses none of its own, and a failed press brings new buttons", async () => {
    const { box, phone } = await desk({ approve: true, delaySeconds: 2 });
    const far = sandbox();
    const theirs = await far.serve();
    await box.beckon("remote", "add", "far", "--", "env", `HOME=${far.home}`, BECKON, "relay");
    const { decision } = await attended(far).asks();
    await box.expectRows([{ requests: [{ answerable: true }] }]);
    async function hanging(meanwhile) {
      theirs.kill("SIGSTOP");
      await meanwhile();
      await expectProblems(box, ["remote-lost"]);
      theirs.kill("SIGCONT");
    }

    await hanging(async () => {
      await box.agent("b").hook("PermissionRequest", BASH);
      await phone.expectEvents([{ title: "Needs permission: shop" }]);
    });
    const [, first] = await phone.expectEvents([PUSH, { title: "Needs permission: shop on far" }]);
    await hanging(async () => {
      await expectProblems(box, ["remote-lost"]);
      await phone.press(first.actions[0]);
      await eventually(() => expect(storedPushes(box)).toContainEqual(expect.objectContaining({ isSent: false })));
    });
    const [, , second] = await phone.expectEvents([PUSH, PUSH, { sequence_id: first.sequence_id }]);
    await phone.press(second.actions[1]);
    expect(await decision).toMatchObject({ behavior: "deny" });
  }, 90_000);

  test("on a closed server the token is used, and no button holds it", async () => {
    const { box, phone } = await desk({ approve: true }, ({ root }) => ({
      "auth-file": join(root, "users.db"),
      "auth-default-access": "deny-all",
      "auth-users": [`me:$2a$10$${"a".repeat(53)}:user`],
      "auth-tokens": [`me:${TOKEN}`],
      "auth-access": ["me:topic:rw", "me:beckon-reply-*:read", "everyone:beckon-reply-*:write"],
    }));
    const { decision } = await attended(box).asks();
    await expectProblems(box, ["phone-rejected", "phone-rejected"]);
    expect((await box.beckon("config", "set", "phone.token", TOKEN)).stdout).toBe("phone.token = (hidden)\n");
    const [push] = await phone.expectEvents([PUSH], "topic", { Authorization: `Bearer ${TOKEN}` });
    expect(JSON.stringify(push)).not.toContain(TOKEN);
    await expectProblems(box, []);
    await phone.press(push.actions[0]);
    expect(await decision).toEqual({ behavior: "allow" });
  });

  test.each([true, false])("two followers and a machine that pushes (%s) push its wait once", async (pushes) => {
    const [far, ...followers] = [sandbox(), sandbox(), sandbox()];
    const phone = await ntfy(far);
    for (const box of [...(pushes ? [far] : []), ...followers]) {
      write(box.paths.config, { ...QUIET, phone: { url: phone.url, delaySeconds: 0.5, approve: true } });
    }
    for (const box of [far, ...followers]) await box.serve();
    for (const box of followers)
      await box.beckon("remote", "add", "far", "--", "env", `HOME=${far.home}`, BECKON, "relay");

    const { decision } = await attended(far).asks();
    const [{ actions }] = await phone.expectEvents([{ title: `Needs permission: shop${pushes ? "" : " on far"}` }]);
    await phone.press(actions[0]);
    expect(await decision).toEqual({ behavior: "allow" });
    await phone.expectEvents([PUSH, CLEAR]);
  });
});
