// The work of the agents that only hooks and a transcript tell of: on the macOS paths, in a terminal with no tmux.
import { join } from "node:path";
import { describeWith } from "../support/needs";
import { eventually, pretendMac, sandbox, write } from "../support/sandbox";
import { shown } from "./agent";
import { prepareCopilot } from "./copilot";
import { prepareGemini } from "./gemini";
import { prepareQwen } from "./qwen";

jest.setTimeout(240_000);

const AGENTS = [
  {
    name: "Gemini CLI",
    prepare: prepareGemini,
    dialog: "Allow once",
    hasTodos: true,
    figures: { model: "gemini-2.5-flash" },
  },
  {
    name: "Qwen Code",
    prepare: prepareQwen,
    dialog: /allow once/i,
    hasTodos: true,
    figures: { model: "scripted", mode: "default", session: { contextPercent: 16 } },
  },
  {
    name: "Copilot CLI",
    prepare: prepareCopilot,
    dialog: "Do you want to run",
    figures: { model: "scripted", mode: "interactive", session: { contextPercent: 25 } },
  },
];

describeWith(["tmux", "script", "lsof"], "what a task is doing", () => {
  test.each(AGENTS)("$name", async ({ prepare, dialog, hasTodos, figures }) => {
    const box = sandbox();
    pretendMac(box);
    write(join(box.home, "shop/work.sh"), "until [ -e released ]; do sleep 0.2; done; exit 3");
    const { start } = await prepare(box, { stopHook: "true" });
    await box.serve();
    const screen = await start();
    await screen.prompt("Run sh work.sh");
    await screen.shows(dialog, 60_000);
    const [{ id }] = await box.expectRows([{ state: "waiting" }]);
    const expectShown = (fields) => eventually(async () => expect(await shown(box, id)).toMatchObject(fields), 60_000);
    await screen.press("Enter");

    const step = { kind: "execute", summary: expect.stringMatching(/: sh work.sh$/) };
    await expectShown({ said: "I will run it.", steps: [step] });
    expect((await box.rows())[0]).toMatchObject({ state: "running", interruptible: false });
    expect((await box.rows())[0].deliveries).toBeUndefined();
    write(join(box.home, "shop/released"), "");
    await expectShown({ session: { reason: "finished" } });
    await expectShown({ ...figures, steps: [{ ...step, ok: false }] });
    if (!hasTodos) return;

    await screen.prompt("Track it");
    await expectShown({
      session: { reason: "finished", progress: { done: 1, total: 2 } },
      todos: [{ status: "completed" }, { text: "Fix the test", status: "in_progress" }],
    });
  });
});
