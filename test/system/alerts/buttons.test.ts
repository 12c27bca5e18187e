import { join } from "node:path";
import { standInWithInput } from "../../support/banners";
import { attended } from "../../support/crowd";
import { DUNST, startDunst } from "../../support/desktop";
import { describeWith } from "../../support/needs";
import { BASH, eventually, pretendMac, sandbox, write } from "../../support/sandbox";

const config = { alerts: { buttons: true, graceSeconds: 0, sound: false } };

describeWith(DUNST, "buttons in dunst", () => {
  test("answer the request that the banner shows whole, and are left off one that it cannot", async () => {
    const box = sandbox({ config });
    // dunst lists a banner's actions through a menu program, which here picks Allow if it is offered.
    const menu = box.standIn("menu", "grep Allow");
    const dunst = await startDunst(box, `dmenu = ${join(box.bin, "menu")}`);
    await box.serve();
    const agent = attended(box);
    const short = await agent.asks();
    await dunst.expectDisplayed(1);
    await dunst.openMenu();
    await eventually(() => expect(menu()).toHaveLength(1));
    expect(await short.decision).toEqual({ behavior: "allow" });
    await dunst.expectDisplayed(0);

    await agent.asks({ ...BASH, tool_input: { command: "ls\nrm -rf ." } });
    await dunst.expectDisplayed(1);
    await dunst.openMenu();
    await eventually(() => expect(menu()).toHaveLength(2));
    expect((await dunst.history()).map(([, body]) => body)).toEqual([
      "Claude Code\nBash\nCommand: npm test",
      "Claude Code\nBash: ls rm -rf .",
    ]);
    expect(await box.rows()).toMatchObject([{ requests: [{ answerable: true }] }]);
  });
});

test("on a Mac a press answers its own request, whichever waiting notifier is handed it", async () => {
  const box = sandbox({ config });
  pretendMac(box);
  const pressed = join(box.root, "pressed");
  // Only the notifier of the second banner is handed a press.
  const script = `case $* in *claude:b*-action*) until [ -s "${pressed}" ]; do sleep 0.1; done; cat "${pressed}";; *-action*) exec sleep 600;; esac`;
  await box.beckon("setup", "--yes", "--no-service");
  const notifier = standInWithInput(box, "terminal-notifier", script);
  await box.serve(box.paths.launcher);
  const first = await attended(box, "a").asks();
  await attended(box, "b").asks({ ...BASH, tool_input: { command: "ls" } });
  await eventually(() => expect(notifier()).toHaveLength(2));
  const { args: banner, input } = notifier().find(({ args }) => args.includes('"claude:a buttons"'));
  expect([input, banner.join().includes("npm test")]).toEqual(["Bash\nCommand: npm test", false]);
  expect(banner.slice(-4)).toEqual(["Allow", "Deny"].flatMap((verb) => ["-action", `${verb} ${first.id.slice(-8)}`]));

  write(pressed, banner.at(-1));
  expect(await first.decision).toMatchObject({ behavior: "deny" });
  await box.expectRows([{ id: "claude:b", requests: [{ answerable: true }] }, { id: "claude:a" }]);
  await box.beckon("stop");
});
