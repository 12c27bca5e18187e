import { join } from "node:path";
import { steerTurn } from "../../companion/agents/codex/prompts";
import { realWorld } from "../../companion/agents/world";
import { describeWith } from "../support/needs";
import { eventually, read, write } from "../support/sandbox";
import { shown } from "./agent";
import { codex } from "./codex";
import { call, comment, patch, say } from "./responses-api";

jest.setTimeout(180_000);

const TODOS = [
  { step: "Paint", status: "completed" },
  { step: "Dry", status: "in_progress" },
];

/** A model that thinks until it is stopped. */
const never = () => new Promise(() => {});

const timesSaid = (api, text) =>
  api.requests.at(-1).input.filter(({ role, content }) => role === "user" && content.at(-1).text === text).length;

describeWith(["tmux", "script"], "the real Codex, outside tmux", () => {
  test("a task shows its words, steps, todos and diff, and takes a text in each of the three ways", async () => {
    const { box, api, start, asking } = await codex();
    const shop = join(box.home, "shop");
    const config = join(box.home, ".codex/config.toml");
    write(config, `${read(config).replace("read-only", "danger-full-access")}\n[tools.update_plan]\nenabled = true\n`);
    write(join(shop, "mine.txt"), "from before the task\n");
    await box.exec("git", ["init"], { cwd: shop });
    const tui = await start();

    api.script.push(
      call("update_plan", { plan: TODOS }),
      patch("*** Add File: a.txt", "+red", "*** Add File: b.txt", "+blue"),
      call("exec_command", { cmd: "echo wet > c.txt; exit 3" }),
      [comment("Now it dries."), call("exec_command", { cmd: "sleep 60", yield_time_ms: 30_000 })],
    );
    await tui.prompt("Paint the shop");
    const [{ id }] = await box.expectRows([{ state: "running", progress: { done: 1, total: 2 } }]);
    await eventually(async () => expect((await shown(box, id)).activity).toBe("Bash: sleep 60"), 30_000);
    expect(await shown(box, id)).toMatchObject({
      said: "Now it dries.",
      model: "gpt-6.3-astra",
      mode: "default",
      todos: TODOS.map(({ step, status }) => ({ text: step, status })),
      steps: [
        { summary: "apply_patch: a.txt, b.txt", kind: "edit", ok: true },
        { summary: "Bash: echo wet > c.txt; exit 3", ok: false },
        { summary: "Bash: sleep 60" },
      ],
    });
    const { stdout: diff } = await box.beckon("diff", id);
    expect(diff).toMatch(/a\.txt[^]*\+red[^]*b\.txt[^]*\+blue[^]*c\.txt[^]*\+wet/);
    expect(diff).not.toContain("mine.txt");

    expect((await box.beckon("reply", id, "--queue", "Then sweep")).stdout).toContain("once the turn has ended");
    const { turn } = await shown(box, id);
    api.script.push(say("Skipped."), never);
    const steered = await box.beckon("reply", id, "--steer", "Skip the drying");
    expect(steered).toMatchObject({ code: 0, stderr: expect.stringContaining("leaves it to run in the background") });
    await tui.shows(/Skip the drying[^]*Skipped\.[^]*Then sweep/);
    await eventually(() => expect(api.script).toEqual([]));
    expect((await shown(box, id)).turn).not.toBe(turn);

    expect((await box.beckon("reply", id, "--interrupt", "Say Stopped.")).code).toBe(0);
    await box.expectRows([{ reason: "finished", reply: "Stopped." }]);
    await tui.shows(/Then sweep[^]*interrupted[^]*Say Stopped\./);
    expect(["Skip the drying", "Then sweep", "Say Stopped."].map((text) => timesSaid(api, text))).toEqual([1, 1, 1]);
    expect((await shown(box, id)).outbox).toBeUndefined();

    await tui.prompt("Run rm -rf mine.txt");
    await asking("rm -rf mine.txt");
    expect((await box.beckon("reply", id, "--steer", "Over the dialog")).code).toBe(1);
    const address = { world: realWorld, home: join(box.home, ".codex"), thread: id.replace("codex:", "") };
    await expect(steerTurn(address, "any", "Over the dialog")).rejects.toThrow("has a dialog");
    await tui.press("Escape");
    await box.expectRows([{ reason: "interrupted" }]);
    await expect(steerTurn(address, "any", "Too late")).rejects.toThrow("Codex refused: no active turn to steer.");

    await tui.prompt("/plan");
    await tui.shows("Plan mode");
    await tui.prompt("Hello");
    await box.expectRows([{ reason: "finished" }]);
    expect((await shown(box, id)).mode).toBe("plan");
    expect(JSON.stringify(api.requests)).not.toMatch(/Over the dialog|Too late/);
  });
});
