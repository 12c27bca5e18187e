/** In order, since the last three take whatever is left. `beckon report` is for a script to run, so it stays. */
const WORDINGS: [RegExp, string][] = [
  [/, or run `beckon [^.]*|; --purge removes them too|: `beckon start`/g, ""],
  [/See `beckon list`|`beckon show <session>` lists its requests/g, "See the list of sessions"],
  [/, with `beckon show [^`]*`/g, ""],
  [/Go there with `beckon focus [^`]*`/g, "Jump to the session instead"],
  [/`beckon open [^`]*`/g, "Open in Terminal"],
  [/Run `beckon new`/g, "Use Start Agent Session"],
  [/Run `beckon setup` with the newer release/g, "Repair it in Manage Beckon, or update the extension"],
  [
    /`beckon remote retry [^`]*` tries at once, and `[^`]*` stops following it/g,
    "Manage Beckon can retry or remove it",
  ],
  [/Run `beckon remote add [^`]* --install`/g, "Install it there from Manage Beckon"],
  [/Run `beckon doctor`[^.]*/g, "See the checks in Manage Beckon"],
  [/(?<=[Aa]fter )`beckon setup`/g, "setup"],
  [/run uninstall again/g, "try again"],
  [/Set BECKON_HOME/g, "In the extension's preferences, set Beckon Folder"],
  [/Run `beckon (?!report)[^`]*`/g, "Use Manage Beckon"],
  [/\brun `beckon (?!report)[^`]*`/g, "use Manage Beckon"],
  [/`beckon (?!report)[^`]*`/g, "Manage Beckon"],
];

/** The companion words its messages for a terminal. This names the place in Raycast instead of each command. */
export const reword = (text: string): string =>
  WORDINGS.reduce((worded, [command, words]) => worded.replace(command, words), text);
