/** The companion's folders, from the top down. Each may import only those after it, so none can form a circle. */
const BANDS = {
  "ways in": ["entries", "cli", "app", "server"],
  "what Beckon does": ["api", "setup", "alerts"],
  "what it follows": ["feed", "remotes", "changes", "agents", "terminals", "editors", "conflicts", "usage"],
  ground: ["config", "system", "sessions"],
};
const FOLDERS = Object.values(BANDS).flat();

const forbid = (name, from, to) => ({ name, severity: "error", from, to });
const inFolders = (folders) => `^companion/(${folders.join("|")})/`;

export default {
  forbidden: [
    forbid("no-circles", {}, { circular: true }),
    forbid("every-folder-has-a-band", { path: "^companion/", pathNot: inFolders(FOLDERS) }, {}),
    ...FOLDERS.slice(1).map((folder, i) =>
      forbid(
        `${folder}-imports-only-downwards`,
        { path: inFolders([folder]) },
        { path: inFolders(FOLDERS.slice(0, i + 1)) },
      ),
    ),
    forbid(
      "an-agent-is-known-only-to-its-list",
      { path: "^companion/([^/]+/[^/]+)", pathNot: "^companion/agents/index" },
      { path: "^companion/agents/(?!install|kit|runtime|script)[^/]+/", pathNot: "^companion/$1/" },
    ),
    forbid(
      "an-agent-sees-the-core-only-through-its-view",
      { path: "^companion/agents/(?!runtime|script)[^/]+/" },
      { path: "^companion/(sessions/(session|ledger|judge)|feed/|conflicts/|usage/|agents/runtime/(?!orders))" },
    ),
    forbid(
      "the-extension-imports-only-shared",
      { path: "^extension/", pathNot: "manage-beckon" },
      { path: "^companion/" },
    ),
    forbid(
      "the-editors-extension-imports-only-shared",
      { path: "^companion/editors/inside/" },
      { path: "^companion/", pathNot: "^companion/editors/inside/" },
    ),
    forbid("shared-serves-both-sides", { path: "^shared/" }, { path: "^(companion|extension)/" }),
  ],
  // Type imports count too.
  options: { tsPreCompilationDeps: true, includeOnly: "^(companion|shared|extension/src)/" },
};
