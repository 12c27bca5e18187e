import { join } from "node:path";
import { pretendMac, sandbox, write } from "../../support/sandbox";

test("on a Mac, neither a connection nor a new status reads git or the process table again", async () => {
  const box = sandbox();
  pretendMac(box);
  const companion = await box.serve();
  const agents = [..."abcde"].map((id) => {
    write(join(box.home, id, ".git/HEAD"), "ref: refs/heads/main\n");
    return box.agent(id, { cwd: join(box.home, id) });
  });
  async function show(status, state) {
    for (const agent of agents) agent.status(status);
    await box.expectRows(agents.map(() => ({ state, branch: "main" })));
  }
  await show("busy", "running");

  const { length } = box.programsOf(companion);
  await show("waiting", "waiting");
  await show("busy", "running");
  // The check for stopped processes, which comes every ten seconds, may fall within the test.
  expect([[], ["ps"]]).toContainEqual(box.programsOf(companion).slice(length));
});
