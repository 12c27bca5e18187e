import { BeckonError } from "../../shared/errors";
import type { Changes } from "../changes/changes";
import type { RowList } from "../feed/feed";
import type { Handlers } from "./handlers";
import { findEnded, findRow } from "./lookup";

/** The method that tells what the latest task of a session of this machine has changed. */
export const diffMethods = (own: RowList, changes: Changes): Handlers<"diff"> => ({
  async diff({ session: id, brief }) {
    const { cwd } = findEnded(own, id) ?? findRow(own, id);
    if (!cwd) throw new BeckonError("no-diff", "That session has not said which folder it is in.", "Prompt it first.");
    const diff = await changes.read(id, cwd);
    return brief ? { ...diff, files: diff.files.map((file) => ({ ...file, patch: undefined })) } : diff;
  },
});
