/**
 * Where an editor's window upgrades its connection to lines of JSON. The number changes with any change that the other
 * side could misread.
 */
export const EDITOR_ROUTE = "/editor/1";
