// An Alfred workflow is a zip of a property list and an icon.
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import plist from "plist";

const { version, description } = JSON.parse(readFileSync("package.json", "utf8"));

const BECKON = '"${BECKON_HOME:-$HOME/.beckon}/bin/beckon"';
const NOT_INSTALLED = { items: [{ title: "Beckon is not installed", subtitle: "Run beckon setup.", valid: false }] };
const COMMAND_KEY = 2 ** 20;

/** A Bash script that takes its input as an argument, so that nothing is pasted into its text. */
const bash = (script) => ({ script, type: 0, scriptargtype: 1, escaping: 0 });
const action = (script) => ({ type: "action.script", version: 2, config: bash(script), to: [["tell"]] });
const quietly = (command) => action(`said=$(${BECKON} ${command} -- "$1" 2>&1) || printf %s "$said"`);

const objects = {
  list: {
    type: "input.scriptfilter",
    version: 3,
    config: {
      ...bash(`${BECKON} list --alfred || echo '${JSON.stringify(NOT_INSTALLED)}'`),
      keyword: "beckon",
      title: "Show Waiting Agents",
      withspace: true,
      argumenttype: 1,
      alfredfiltersresults: true,
      alfredfiltersresultsmatchmode: 2,
    },
    to: [["focus"], ["open", COMMAND_KEY]],
    at: [0, 0],
  },
  // Alfred clears a hotkey on import, so the user chooses it.
  hotkey: {
    type: "trigger.hotkey",
    version: 2,
    config: { action: 0, argument: 0, hotkey: 0, hotmod: 0 },
    to: [["next"]],
    at: [0, 2],
  },
  focus: { ...quietly("focus"), at: [1, 0] },
  open: { ...quietly("open"), at: [1, 1] },
  next: { ...action(`${BECKON} next 2>&1 | grep -v '^Jumped to ' || true`), at: [1, 2] },
  tell: {
    type: "output.notification",
    version: 1,
    config: { title: "Beckon", text: "{query}", onlyshowifquerypopulated: true },
    to: [],
    at: [2, 1],
  },
};

const each = (make) => Object.fromEntries(Object.entries(objects).map(([uid, object]) => [uid, make(object)]));

const info = {
  name: "Beckon",
  bundleid: "local.beckon",
  createdby: "Beckon",
  description,
  version,
  readme: "Type `beckon` for the list. Double-click the Hotkey to choose the key that jumps to the longest wait.",
  variables: { BECKON_HOME: "" },
  objects: Object.entries(objects).map(([uid, { type, version, config }]) => ({
    uid,
    type: `alfred.workflow.${type}`,
    version,
    config,
  })),
  connections: each(({ to }) =>
    to.map(([destinationuid, modifiers = 0]) => ({ destinationuid, modifiers, modifiersubtext: "" })),
  ),
  uidata: each(({ at: [column, row] }) => ({ xpos: 50 + column * 220, ypos: 50 + row * 130 })),
};

mkdirSync("dist", { recursive: true });
const files = { "info.plist": strToU8(plist.build(info)), "icon.png": readFileSync("assets/icons/icon.png") };
writeFileSync("dist/Beckon.alfredworkflow", zipSync(files));
