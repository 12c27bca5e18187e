import { symlinkSync } from "node:fs";
import { join } from "node:path";
import { shellCommand } from "../../../../shared/text";
import { describeWith } from "../../../support/needs";
import { eventually, read, write } from "../../../support/sandbox";
import { tmuxServer } from "../../../support/tmux";
import { installed } from "./hosts";

/** The user is in a tmux session of their own. */
async function desk() {
  const home = await installed();
  await home.box.serve();
  const server = tmuxServer(home.box);
  await server.pane(["new-session", "-s", "work"]);
  const client = await server.attach("work");
  const open = (name, command) => server.pane(["new-session", "-s", name, "-c", home.box.root], `exec ${command}`);
  return { ...home, server, client, open, jump: (id) => home.box.ask("focus", { session: `opencode:${id}` }) };
}

describeWith(["tmux", "lsof"], "a shared server", () => {
  test("of OpenCode 1: a jump goes to the client that says it shows the conversation, and never guesses", async () => {
    const { box, client, open, start, commandOf, jump } = await desk();
    const { emit } = start("version1", "serve");
    function ask(id, title) {
      emit("session.updated", { sessionID: id, info: { id, title, directory: "/srv/shop" } });
      emit("permission.asked", { sessionID: id, id: `for-${id}`, permission: "bash" });
    }
    ask("a", "Fix the login test");
    const [{ resumeCommand }] = await box.expectRows([{ note: "no terminal" }]);
    const [, port] = /opencode attach http:\/\/127.0.0.1:(\d+) --dir \/srv\/shop --session a$/.exec(resumeCommand);

    // A client with no plugin is a shell named opencode, which holds a connection.
    symlinkSync("/bin/bash", join(box.bin, "opencode"));
    write(join(box.root, "attach"), `exec 3<>/dev/tcp/127.0.0.1/${port}; read`);
    for (const name of ["silent", "mute"]) await open(name, "opencode attach");
    await box.expectRows([{ note: "terminal unknown" }]);
    expect(await jump("a")).toMatchObject({ reached: "none", confirmed: false, command: resumeCommand });

    const first = await open("first", shellCommand(...commandOf("terminal1", "b")));
    const second = await open("second", shellCommand(...commandOf("terminal1", "a")));
    ask("b", "Write the docs");
    await eventually(async () => expect((await box.rows()).map(({ note }) => note)).toEqual([undefined, undefined]));
    expect(await jump("a")).toMatchObject({ reached: "pane", confirmed: true });
    expect(await client.view()).toBe(`second ${second.id}`);
    await jump("b");
    expect(await client.view()).toBe(`first ${first.id}`);

    // The conversation of a headless client gets no row, and the next one in its folder does.
    write(join(box.root, "run"), `exec 3<>/dev/tcp/127.0.0.1/${port}; : > connected; read`);
    await open("headless", "opencode run");
    await eventually(() => read(join(box.root, "connected")));
    for (const id of ["headless", "c"]) {
      emit("session.updated", { sessionID: id, info: { id, directory: box.root } });
      emit("session.status", { sessionID: id, status: { type: "busy" } });
    }
    await box.expectRows([{}, {}, { id: "opencode:c" }]);
  });

  test("of OpenCode 2: a jump selects the tab, a form is answered there, and a wait outlives the terminal", async () => {
    const { box, server, client, open, start, commandOf, jump } = await desk();
    const metadata = { kind: "mcp-elicitation", server: "shop", message: "How many?" };
    const form = { id: "f", sessionID: "global", metadata, fields: [{ key: "count", type: "integer" }] };
    const pane = await open(
      "agent",
      shellCommand(...commandOf("terminal2", JSON.stringify({ tabs: ["b", "a"], forms: [form] }))),
    );
    const printed = (text) =>
      eventually(async () => expect(await server.tmux("capture-pane", "-p", "-t", pane.id)).toContain(text));
    const { emit, calls } = start("version2", "serve", "--service");
    emit("session.execution.started");
    emit("form.created", { form });
    const [{ id }] = await box.expectRows([{ requests: [{ summary: "shop: How many?", answerable: true }] }]);

    expect(await jump("a")).toMatchObject({ reached: "pane", confirmed: true });
    expect(await client.view()).toBe(`agent ${pane.id}`);
    await printed('navigate {"type":"session","sessionID":"a"}');

    expect(await box.beckon("answer", id, "--choice", "many")).toMatchObject({
      code: 1,
      stderr: expect.stringContaining("Give a whole number."),
    });
    await box.beckon("answer", id, "--choice", "3");
    await printed('form {"sessionID":"global","formID":"f","answer":{"count":3}}');

    emit("form.replied", { id: "f", sessionID: "global" });
    emit("permission.asked", { id: "p", action: "shell", resources: ["npm test"] });
    await server.tmux("kill-pane", "-t", pane.id);
    await box.expectRows([{ reason: "permission", note: "no terminal", interruptible: true }]);
    await box.ask("interrupt", { session: id });
    // Without the refusal, the dialog would stay on the screen.
    await eventually(() =>
      expect(calls()).toBe(
        'permission {"sessionID":"a","requestID":"p","decision":"reject"}\ninterrupt {"sessionID":"a"}\n',
      ),
    );
    emit("session.execution.interrupted");
    await box.expectRows([]);
  });
});
