import { join } from "node:path";
import { findGit } from "../../../companion/system/git";
import { onCleanup, write } from "../../support/sandbox";
import { project } from "./rig";

const mockMac = { path: "", developerTools: "" };
jest.mock("../../../companion/system/run", () => ({
  ...jest.requireActual("../../../companion/system/run"),
  searchPath: () => mockMac.path,
  outputOf: async () => mockMac.developerTools,
}));

test("a Mac's /usr/bin/git, which may open an installer, is never chosen", async () => {
  const platform = Object.getOwnPropertyDescriptor(process, "platform");
  Object.defineProperty(process, "platform", { value: "darwin", configurable: true });
  onCleanup(() => Object.defineProperty(process, "platform", platform));
  const { root } = project(":");
  mockMac.path = `/usr/bin:/usr/bin/:${root}/brew`;
  expect(await findGit()).toBeUndefined();

  write(join(root, "tools/usr/bin/git"), "", 0o755);
  mockMac.developerTools = `${root}/tools\n`;
  expect(await findGit()).toBe(join(root, "tools/usr/bin/git"));

  write(join(root, "brew/git"), "", 0o755);
  expect(await findGit()).toBe(join(root, "brew/git"));
});
