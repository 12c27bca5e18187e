import { join } from "node:path";
import { parse } from "jsonc-parser";
import { read, sandbox, write } from "../../support/sandbox";

test("setup goes on past a file that it cannot change, and connects Gemini CLI once that is mended", async () => {
  const box = sandbox();
  const file = join(box.home, ".gemini/settings.json");
  write(file, "{");
  const failed = await box.beckon("setup", "--yes");
  expect(failed).toMatchObject({
    code: 1,
    stdout: expect.stringContaining("~/.gemini/settings.json was left as it is"),
  });

  write(file, '{ "hooksConfig": { "enabled": false } } // mine');
  await box.beckon("setup", "--yes");
  expect(read(file)).not.toContain(box.root);
  expect((await box.beckon("doctor")).stdout).toContain("turns Beckon's hooks off");
  box.bePatient();
  await box.exec("/bin/sh", ["-c", parse(read(file)).hooks.BeforeAgent[0].hooks[0].command], {
    input: '{"session_id":"a"}',
  });
  await box.expectRows([{ agent: "gemini", state: "running" }]);
});
