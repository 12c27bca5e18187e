// Carries out any agent's plan in one config folder. A string that a change returns is a remark for the user.
import { dirname, join } from "node:path";
import { BeckonError, orUndefined } from "../../../shared/errors";
import { applyEdit, readUsersFile, undoEdit } from "../../system/editing/edit";
import { tilde } from "../../system/files";
import { hooksFile } from "./hooks-file";
import { ownFiles } from "./own-files";
import type { Extra, InstallPlan, Target } from "./plan";

const ownIn = (target: Target) => target.plan.own && ownFiles(target.plan.own, target);

export const hooksIn = (target: Target) => target.plan.hooks && hooksFile(target.plan.hooks, target);

/** The files and folders that `install` writes, relative to the config folder. */
export const pathsWritten = ({ own, hooks }: InstallPlan): string[] => [own?.roots ?? [], hooks?.file ?? []].flat();

export function statusOf(target: Target): "current" | "outdated" | "missing" {
  const states = [ownIn(target), hooksIn(target)].flatMap((part) => part?.status() ?? []);
  if (states.every((state) => state === "current")) return "current";
  return states.every((state) => state === "missing") ? "missing" : "outdated";
}

export function describeInstall({ plan, label, folder }: Target): string {
  const paths = pathsWritten(plan);
  const places = new Set(paths.length > 1 ? paths.map(dirname) : paths);
  return `Connect ${label} by adding to ${[...places].map((place) => tilde(join(folder, place))).join(" and ")}`;
}

export function install(target: Target): string | undefined {
  ownIn(target)?.install();
  const hooks = hooksIn(target);
  const remark = hooks && applyEdit(hooks.edit, target.paths);
  const undone = formerEditsIn(target).map((edit) => undoEdit(edit, target.paths));
  return joinRemarks([remark, ...undone]);
}

const formerEditsIn = (target: Target) => (target.plan.formerEdits ?? []).map((edit) => edit(target));

const joinRemarks = (remarks: (string | undefined)[]) =>
  [...new Set(remarks)].filter(Boolean).join("\n  ") || undefined;

/** Takes out the extras too. */
export async function uninstall(target: Target): Promise<string | undefined> {
  const { plan, paths } = target;
  const moved = describeMovedHooks(target);
  const remains = (await ownIn(target)?.uninstall()) ?? [];
  // Two extras may change one file, which gets back to its backup only if the later is undone first.
  const extras = (plan.extras ?? []).toReversed().flatMap((extra) => editsOf(extra, target));
  const edits = [hooksIn(target)?.edit, ...extras, ...formerEditsIn(target)];
  const remarks = edits.map((edit) => edit && undoEdit(edit, paths));
  return joinRemarks([...remains, ...remarks, moved]);
}

function describeMovedHooks(target: Target): string | undefined {
  if (!target.plan.hooks?.isTrustedByPosition) return undefined;
  const entries = orUndefined(() => hooksIn(target)?.entries()) ?? [];
  const events = entries.filter(({ isFollowed }) => isFollowed).map(({ event }) => event);
  if (!events.length) return undefined;
  return `Your later hooks for ${events.join(", ")} have moved up, so ${target.label} will ask you to trust them again.`;
}

const editsOf = ({ edit, copy, needs }: Extra, target: Target) => [edit(target), copy?.(target), needs?.(target)];

export const findExtra = ({ plan }: Target, name: string) => plan.extras?.find((extra) => extra.name === name);

export function isExtraOn(extra: Extra, target: Target): boolean {
  const { file, undo } = extra.edit(target);
  return orUndefined(() => undo(readUsersFile(file)) !== readUsersFile(file)) ?? false;
}

/** Undefined if setup has no need to offer the extra. */
export function describeExtra(extra: Extra, target: Target): string | undefined {
  const { file, apply } = extra.edit(target);
  // A file that does not parse counts as needing the change, so that the attempt reports the error.
  const isNeedless = !extra.optionHelp && orUndefined(() => apply(readUsersFile(file)) === readUsersFile(file));
  return isNeedless ? undefined : extra.describe(tilde(file));
}

export function addExtra(extra: Extra, target: Target): string | undefined {
  if (extra.needs) applyEdit(extra.needs(target), target.paths);
  const remark = applyEdit(extra.edit(target), target.paths);
  return extra.remark?.(target) ?? remark;
}

export function removeExtra(extra: Extra, target: Target): void {
  const others = target.plan.extras?.filter((other) => other !== extra && isExtraOn(other, target));
  const own = others?.some(({ needs }) => needs === extra.needs) ? { ...extra, needs: undefined } : extra;
  for (const edit of editsOf(own, target)) if (edit) undoEdit(edit, target.paths);
  if (!isExtraOn(extra, target)) return;
  const message = `Beckon did not add this to ${tilde(extra.edit(target).file)}.`;
  throw new BeckonError("no-edit", message, "Take it out there yourself.");
}
