import { join } from "node:path";
import { released } from "../../../support/releases";
import { read, sandbox, write } from "../../../support/sandbox";

const hook = (event) => `/bin/sh "$HOME/.beckon/hook" claude ${event} 2>/dev/null || cat >/dev/null`;
const wrapped = (command) =>
  `beckon=$(cat; echo .); printf %s "\${beckon%.}" | { ${hook("StatusLine")}; } >/dev/null 2>&1 & printf %s "\${beckon%.}" | (\n${command}\n)`;
const withLine = (command) =>
  `{\n\t"theme": "dark",\n\t"statusLine": {"type": "command", "command": ${JSON.stringify(command)}}\n}`;

const MINE = `printf '\\033[1m%s\\n' "it's"; cat # mine`;

describe.each([
  ["an update", ["setup", "--yes", "--no-service"]],
  ["uninstall", ["uninstall", "--yes"]],
])("after 0.2.0's `setup --statusline`, %s", (_, command) => {
  test.each([
    ["gives the user's own line back to the byte", withLine(wrapped(MINE)), withLine(MINE)],
    ["removes Beckon's own line", withLine(hook("StatusText")), '{\n\t"theme": "dark"\n}'],
    ["leaves alone a line that the user has set since", withLine(MINE), withLine(MINE)],
  ])("%s", async (_, before, after) => {
    const box = sandbox();
    const { files } = JSON.parse(released("0.2.0", "home.json"));
    for (const [file, text] of Object.entries(files))
      if (file.startsWith(".claude/")) write(join(box.home, file), text);
    const settings = join(box.home, ".claude/settings.json");
    write(settings, before);
    expect(await box.beckon(...command)).toMatchObject({ code: 0 });
    expect(read(settings)).toBe(after);
  });
});
