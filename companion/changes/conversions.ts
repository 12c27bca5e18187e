import type { Pair } from "./baseline";
import { fieldsIn, type Repository } from "./repository";
import { MODES, type Version } from "./versions";

const FILTERS = ["filter", "working-tree-encoding"];
const FALSE = /^(false|no|off|0|)$/i;

/** Git stores some files in another form than they have on the disk. Returns a way to keep that out of a pair. */
export async function readConversions({ git, settings }: Repository, paths: string[]): Promise<(pair: Pair) => Pair> {
  const input = paths.map((path) => `${path}\0`).join("");
  const fields = input ? fieldsIn(await git(["check-attr", "--stdin", "-z", "text", "eol", ...FILTERS], input)) : [];
  const attributes = new Map<string, string | undefined>();
  for (let i = 0; i < fields.length; i += 3)
    if (fields[i + 2] !== "unspecified") attributes.set(`${fields[i + 1]} ${fields[i]}`, fields[i + 2]);
  const hasAutoCrlf = !FALSE.test(settings.get("core.autocrlf") ?? "false");
  const hasModes = !FALSE.test(settings.get("core.filemode") ?? "true");

  return (pair) => {
    let { before, after } = pair;
    const attribute = (name: string) => attributes.get(`${name} ${pair.path}`);
    if (!hasModes && isPlain(before) && isPlain(after)) after = { ...after, mode: before.mode };
    if (FILTERS.some((name) => attribute(name) && attribute(name) !== "unset"))
      return { ...pair, before, after, omitted: "filtered" };
    const isConverted = attribute("text") !== "unset" && (hasAutoCrlf || attribute("text") || attribute("eol"));
    if (isConverted && isPlain(before) && isPlain(after) && hasCrlf(before) !== hasCrlf(after)) {
      before = withLf(before);
      after = withLf(after);
    }
    return { ...pair, before, after };
  };
}

const isPlain = ({ mode }: Version) => !Object.values(MODES).includes(mode);
const hasCrlf = ({ bytes }: Version) => bytes?.includes("\r\n");

const withLf = (version: Version): Version => ({
  ...version,
  bytes: version.bytes && Buffer.from(version.bytes.toString("latin1").replaceAll("\r\n", "\n"), "latin1"),
});
