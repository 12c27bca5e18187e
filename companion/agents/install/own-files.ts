import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import { BeckonError } from "../../../shared/errors";
import { readText, removeIfEmpty, tilde, writeAtomically } from "../../system/files";
import type { OwnFiles, Target } from "./plan";

const SIGNATURE = "`beckon setup` writes";
/** A JSON file has no place for a comment, but runs the hook script, wherever that was when the file was written. */
const HOOK_COMMAND = /\/hook\\" \w+ \w+ 2>/;

const isSigned = (text: string) => text.includes(SIGNATURE) || HOOK_COMMAND.test(text);

/** A script that runs inside an agent, signed as Beckon's, with a value in place of each `"@NAME@"`. */
export function fillScript(template: string, values: Record<string, string>): string {
  const fill = (blank: string, name: string) => (name in values ? JSON.stringify(values[name]) : blank);
  return `// ${SIGNATURE} this file, and \`beckon uninstall\` removes it.\n${template.replace(/"@([A-Z]+)@"/g, fill)}`;
}

/** Beckon's own files in one config folder. */
export function ownFiles(own: OwnFiles, target: Target) {
  const { folder, label } = target;
  const texts = own.files(target);
  const current = Object.keys(texts);
  const former = (own.formerFiles ?? []).filter((file) => !current.includes(file));
  const at = (path: string) => join(folder, path);
  const read = (file: string) => readText(at(file));
  const filesIn = (root: string) => [...former, ...current].filter((file) => `${file}/`.startsWith(`${root}/`));

  /** A root is Beckon's unless it has files under Beckon's names, and Beckon wrote none of them. */
  function isOurs(root: string): boolean {
    const taken = filesIn(root).filter((file) => read(file)?.trim());
    return !taken.length || taken.some((file) => read(file) === texts[file] || isSigned(read(file) ?? ""));
  }

  function status(): "current" | "outdated" | "missing" {
    if (current.every((file) => read(file) === texts[file])) return "current";
    const ours = own.roots.filter(isOurs).flatMap(filesIn);
    return ours.map(at).some(existsSync) ? "outdated" : "missing";
  }

  function install(): void {
    const foreign = own.roots.find((root) => !isOurs(root));
    if (foreign) throw new BeckonError("taken", `${tilde(at(foreign))} is not Beckon's.`, "Rename it.");
    for (const [file, text] of Object.entries(texts)) writeAtomically(at(file), text, 0o644);
    for (const file of former) rmSync(at(file), { force: true });
  }

  /** Returns a remark on each root that stays. */
  async function uninstall(): Promise<string[]> {
    const roots = own.roots.filter((root) => existsSync(at(root)) && isOurs(root));
    if (!roots.length) return [];
    const needed = (await own.neededWhileRunning?.isRunning(folder)) ? own.neededWhileRunning?.root : undefined;
    for (const file of roots.flatMap(filesIn).toReversed()) {
      rmSync(at(file), { force: true });
      for (let path = dirname(file); path !== "." && path !== needed; path = dirname(path)) removeIfEmpty(at(path));
    }
    for (const path of own.madeByAgent ?? []) removeIfEmpty(at(path));

    const explain = (root: string) =>
      root === needed
        ? `${tilde(at(root))} stays, empty: running ${label} sessions print errors without it. Delete it once they have ended.`
        : `${tilde(at(root))} stays: it holds files that are not Beckon's.`;
    return roots.filter((root) => existsSync(at(root))).map(explain);
  }

  return { status, install, uninstall };
}
