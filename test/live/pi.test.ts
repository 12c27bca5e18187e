import { existsSync } from "node:fs";
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { end, eventually, write } from "../support/sandbox";
import { terminal } from "../support/tmux";
import { shown } from "./agent";
import { preparePi } from "./pi";

jest.setTimeout(120_000);

describeWith(["tmux"], "the real Pi", () => {
  test("outside tmux, is read, replied to, steered and interrupted, and ended and resumed", async () => {
    const { box, cwd, requests, start } = await preparePi();
    await box.serve();
    const pi = await start();
    const [{ id }] = await box.expectRows([{ agent: "pi", reason: "ready", replyable: true, cwd }]);
    const send = async (...args) => expect(await box.beckon("reply", id, ...args)).toMatchObject({ code: 0 });
    const expectShown = (expected) => eventually(async () => expect(await shown(box, id)).toMatchObject(expected));

    await pi.press("-l", "my draft");
    await send("Run until [ -e go ]; do sleep 0.1; done");
    await expectShown({ said: "I will run it.", activity: expect.stringMatching(/^bash: until/) });
    await send("Say Steered.", "--steer");
    await box.expectRows([{ state: "running", pending: 1 }]);
    write(join(cwd, "go"), "");
    await expectShown({ reply: "Steered.", model: "scripted", steps: [{ kind: "execute", ok: true }] });
    expect(JSON.stringify(requests.at(-1).messages).split("Say Steered.")).toHaveLength(2);
    expect((await box.rows())[0].pending).toBeUndefined();
    await pi.shows("my draft");

    await send("Run sleep 100");
    await expectShown({ activity: "bash: sleep 100" });
    await send("Say Too late.", "--steer");
    await box.ask("interrupt", { session: id });
    const [{ resumeCommand }] = await box.expectRows([{ reason: "interrupted", dropped: 1 }]);

    await box.ask("end", { session: id });
    const resumed = await start(["sh", "-c", resumeCommand]);
    await resumed.shows("Steered.");
    await box.expectRows([{ id, state: "idle" }]);
    await expectShown({ prompt: "Run sleep 100" });
  });

  test("works with no companion, and a new one finds its wait and its pane", async () => {
    const { box, cwd, start } = await preparePi();
    const pi = await start(["pi"], terminal);
    await pi.prompt("Run touch marker");
    await pi.shows("Allow this?");
    const companion = await box.serve();
    const [{ id }] = await box.expectRows([
      { reason: "permission", requests: [{ summary: "bash: touch marker" }], interruptible: false },
    ]);

    await pi.server.pane(["new-session", "-s", "elsewhere"]);
    const client = await pi.server.attach("elsewhere");
    await box.ask("focus", { session: id });
    expect(await client.view()).toBe(`main ${pi.pane.id}`);

    await end(companion);
    await pi.press("Enter");
    await pi.shows("Done.");
    expect(existsSync(join(cwd, "marker"))).toBe(true);
    await box.serve();
    await box.expectRows([{ id, reason: "finished", reply: "Done.", replyable: true }]);

    const params = { agent: "pi", folder: cwd, model: "other", prompt: "@a.ts is wrong", background: true };
    await box.ask("new", { ...params, from: pi.pane.pid });
    await eventually(async () => expect(await shown(box, "a.ts")).toMatchObject({ model: "other", reply: "Done." }));
  });
});
