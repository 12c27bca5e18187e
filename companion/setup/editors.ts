import { existsSync } from "node:fs";
import { BeckonError, messageOf, remedyOf, toProblem } from "../../shared/errors";
import type { Applied, EditorStatus } from "../../shared/manage";
import type { Paths } from "../../shared/paths";
import { compareVersions, RELEASE } from "../../shared/release";
import { installedVersion, installExtension, removeExtension } from "../editors/installer";
import { EDITORS, findCommand } from "../editors/known";
import { note, ok, problem, type Advice } from "../system/advice";
import { requireNoNewer } from "./app";
import { readRecord, updateRecord } from "./record";

interface FoundEditor {
  name: string;
  label: string;
  command: string;
  /** Setup has installed the extension there. Any other editor is not run until the user agrees. */
  isRecorded: boolean;
}

/** Raycast does not have the user's PATH, so the command that setup used counts too. */
export function findEditors(paths: Paths): FoundEditor[] {
  const { editors = {} } = readRecord(paths);
  return EDITORS.flatMap((editor) => {
    const { name, label } = editor;
    const recorded = editors[name];
    const command = findCommand(editor) ?? (recorded && existsSync(recorded) && recorded);
    return command ? { name, label, command, isRecorded: !!recorded } : [];
  });
}

export const labelOf = (editor: string): string => EDITORS.find(({ name }) => name === editor)?.label ?? editor;

async function stateOf({ command, isRecorded }: FoundEditor): Promise<EditorStatus["state"]> {
  const version = isRecorded && (await installedVersion(command));
  if (!version) return "missing";
  return compareVersions(version, RELEASE) < 0 ? "outdated" : "current";
}

export function readEditors(paths: Paths): Promise<EditorStatus[]> {
  async function read(editor: FoundEditor): Promise<EditorStatus> {
    const state = await stateOf(editor).catch(() => "unreadable" as const);
    return { editor: editor.name, label: editor.label, state };
  }
  return Promise.all(findEditors(paths).map(read));
}

export async function outdatedEditors(paths: Paths): Promise<string[]> {
  return (await readEditors(paths)).filter(({ state }) => state === "outdated").map(({ editor }) => editor);
}

export async function addToEditor(paths: Paths, editor: string): Promise<Pick<Applied, "leftToDo">> {
  requireNoNewer(paths);
  const found = findEditors(paths).find(({ name }) => name === editor);
  if (!found) throw new BeckonError("no-editor", `${labelOf(editor)} was not found.`, "Put its command on your PATH.");
  // The editor is recorded first, so that uninstall finds even an install that was cut short.
  record(paths, editor, found.command);
  try {
    await installExtension(found.command, paths.socket);
  } catch (error) {
    if (!found.isRecorded) record(paths, editor, undefined);
    throw error;
  }
  return found.isRecorded ? { leftToDo: `Reload any open window of ${found.label}, to run the new extension.` } : {};
}

/** An editor that does not work must not keep the user from removing Beckon. */
export async function removeFromEditor(paths: Paths, editor: string): Promise<Pick<Applied, "remark" | "leftToDo">> {
  const found = findEditors(paths).find(({ name }) => name === editor);
  const failure = found && (await removeExtension(found.command).then(() => undefined, messageOf));
  record(paths, editor, undefined);
  if (!failure) return {};
  return {
    remark: `That did not work: ${failure}`,
    leftToDo: `If it is there, remove Beckon in ${labelOf(editor)}'s Extensions view.`,
  };
}

const record = (paths: Paths, editor: string, command: string | undefined) =>
  updateRecord(paths, ({ editors }) => ({ editors: { ...editors, [editor]: command } }));

export function checkEditors(paths: Paths): Promise<Advice[]> {
  async function check(editor: FoundEditor): Promise<Advice> {
    const subject = `Beckon's extension for ${editor.label}`;
    const state = await stateOf(editor).catch(toProblem);
    if (state === "current") return ok(`${subject} is installed.`);
    if (state === "outdated") return problem(`${subject} is outdated.`, { action: { name: "repair-app" } });
    if (typeof state === "object") return problem(`${subject} cannot be checked: ${state.message}`, remedyOf(state));
    // The user may have installed it by hand, and an editor that is not recorded is not asked.
    const lack = editor.isRecorded ? `${subject} is not installed.` : `Setup has not installed ${subject}.`;
    return note(`${lack} Without it, a jump cannot select a terminal there.`, {
      action: { name: "set-up" },
    });
  }
  return Promise.all(findEditors(paths).map(check));
}
