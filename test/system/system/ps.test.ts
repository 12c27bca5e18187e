import { ps } from "../../../companion/system/ps";
import { sandbox } from "../../support/sandbox";

// Linux's own ps also drops quotes, and does show the environment.
(process.platform === "linux" ? test : test.skip)("ps: words in a prompt are not taken for variables", async () => {
  const box = sandbox();
  const { pid } = box.background(process.execPath, ["-e", "setInterval(Date, 1e3)", "set CODEX_HOME=/elsewhere first"]);
  const { HOME, CODEX_HOME } = await ps.environment(pid);
  expect([HOME?.startsWith(box.root), CODEX_HOME]).toEqual([true, undefined]);
});
