const MAX_FILES = 1000;

/** The files that an `*** Add File:` patch names. `split` can stop at a limit, and every second piece is a captured name. */
export const filesInPatch = (patch: string): string[] =>
  patch.split(/^\*\*\* (?:(?:Add|Update|Delete) File|Move to): (.*)/m, 2 * MAX_FILES).filter((_, i) => i % 2);
