import { join } from "node:path";
import { relayOf } from "../../support/crowd";
import { withMod } from "../../support/mod";
import { end, eventually, read, sandbox, write } from "../../support/sandbox";
import { letFilesAge } from "../changes/rig";

const COMMIT = "git add . && git -c user.name=A -c user.email=a@example.com commit -qm Work";

describe.each([
  ["here", false],
  ["on another machine", true],
])("%s", (_, isRemote) => {
  /** The machine that the command runs on, and the one that has the session. */
  async function machines() {
    const box = sandbox();
    const home = isRemote ? sandbox() : box;
    await box.serve();
    if (isRemote) await box.beckon("remote", "add", "far", "--", ...relayOf(home));
    return { box, home };
  }

  test("`diff` prints the task's own patch, which git takes back", async () => {
    const { box, home } = await machines();
    const shop = join(home.home, "shop");
    const inShop = (script, input?) => home.exec("/bin/sh", ["-c", `cd "$0" && ${script}`, shop], { input });
    write(join(shop, "cart.ts"), "one\n");
    await inShop(`git init -q && ${COMMIT} && echo mine >notes.txt`);
    await letFilesAge();
    const agent = home.agent("a");
    await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
    await box.expectRows([{ state: "running" }]);
    expect(await box.beckon("diff", "Fix it")).toMatchObject({ stdout: "", stderr: "No file has changed.\n" });

    await inShop(`printf 'two\\r\\n' >>cart.ts && printf '\\0' >logo.png && ${COMMIT}`);
    await agent.hook("Stop", { last_assistant_message: "Fixed." });
    await box.expectRows([{ changes: { files: 2, added: 1, removed: 0 } }]);
    await inShop("echo later >>notes.txt");
    const { stdout, stderr } = await box.beckon("diff", "Fix it");
    expect(stderr).toBe("logo.png: It is binary, or not UTF-8.\n");
    expect((await inShop("git apply --reverse", stdout)).code).toBe(0);
    expect([read(join(shop, "cart.ts")), read(join(shop, "notes.txt"))]).toEqual(["one\n", "mine\nlater\n"]);
  });

  test("a queued message is taken back, delivered once, or kept when its session ends", async () => {
    const { box, home } = await machines();
    const agent = await withMod(home);
    async function work() {
      await agent.hook("UserPromptSubmit", { prompt: "Fix it" });
      agent.status("busy");
      await box.expectRows([{ state: "running", interruptible: true }]);
    }
    const queue = (text) => box.beckon("reply", "Fix it", text, "--queue");

    await work();
    expect((await queue("Never mind")).stdout).toMatch(/It is sent once the turn has ended/);
    expect((await box.beckon("withdraw", "Fix it")).stdout).toBe("Never mind\n");
    await queue("Then lint");
    await agent.hook("Stop", { last_assistant_message: "Fixed." });
    agent.status("idle");
    await eventually(() => expect(agent.did()).toEqual(['"Then lint"']));

    await work();
    await queue("Then ship");
    await end(agent.host);
    await box.expectRows([]);
    expect((await box.beckon("withdraw", "Fix it")).stdout).toBe("Then ship\n");
    expect(agent.did()).toEqual(['"Then lint"']);
  });
});

test("`silence` knows the projects, and lasts through a restart", async () => {
  const box = sandbox();
  await box.serve();
  await box.agent("a").hook("UserPromptSubmit", { prompt: "Fix it" });
  await box.expectRows([{ state: "running" }]);
  expect((await box.beckon("silence", "shoe")).stderr).toMatch(/Name one of these: shop\./);
  await box.beckon("silence", "shop");
  await box.beckon("stop");
  await box.serve();
  expect((await box.beckon("silence")).stdout).toBe("shop\n");
  await box.beckon("silence", "shop", "--off");
  expect((await box.beckon("silence")).stdout).toBe("No project is silenced.\n");
});
