import type { Baseline } from "./baseline";
import { LIMITS } from "./limits";
import { ABSENT, isChangedSince, MODES, readVersions, sizeOf, UNREAD, type Version } from "./versions";

/**
 * For a folder without git. A file is read when a tool first names it. The agent does not wait for that, so the
 * reading counts only if the file is still as it was when the task began. Agents read most files before they edit them.
 */
export async function toolBaseline(root: string, at: number): Promise<Baseline> {
  const earlier = new Map<string, Version>();
  const edited = new Set<string>();
  const listing = (await readVersions(root, ["."])).get(".") ?? UNREAD;
  const names = isChangedSince(listing, at) ? undefined : listing.bytes?.toString().split("/");

  function asAtStart(path: string, version: Version): Version {
    if (names && !names.includes(path.replace(/\/.*/s, ""))) return ABSENT;
    if (version.mode === MODES.absent && !names?.includes(path)) return ABSENT;
    return isChangedSince(version, at) ? UNREAD : version;
  }

  return {
    basis: "tool-calls",
    root,
    kept: () => [...earlier.values()],
    async notice(paths, isEdit) {
      if (isEdit && edited.size < LIMITS.files) for (const path of paths) edited.add(path);
      if (earlier.size >= LIMITS.files || sizeOf([...earlier.values()]) > LIMITS.readingBytes) return;
      const unseen = paths.filter((path) => !earlier.has(path));
      for (const [path, version] of await readVersions(root, unseen)) earlier.set(path, asAtStart(path, version));
    },
    async compare() {
      const versions = [...(await readVersions(root, [...edited], earlier))];
      const files = versions.filter(([, { mode }]) => mode !== MODES.folder);
      const pairs = files.map(([path, after]) => ({ path, before: earlier.get(path) ?? UNREAD, after }));
      return { pairs, hasSwitched: false, unseen: new Set() };
    },
  };
}
