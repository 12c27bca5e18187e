// An Alfred workflow is a zip of a property list and an icon.
import { createHash } from "node:crypto";
import { mkdirSync, readFileSync, writeFileSync } from "node:fs";
import { strToU8, zipSync } from "fflate";
import plist from "plist";

const { version, description } = JSON.parse(readFileSync("package.json", "utf8"));

const BECKON = '"${BECKON_HOME:-$HOME/.beckon}/bin/beckon"';
const notice = (title, subtitle) => `echo '${JSON.stringify({ items: [{ title, subtitle, valid: false }] })}'`;
const LIST = /* sh */ `if [ -x ${BECKON} ]; then
  ${BECKON} list --alfred || ${notice("Beckon could not start", "Run beckon doctor in a terminal to see why.")}
else
  ${notice("Beckon is not installed", "Run beckon setup.")}
fi`;
const COMMAND_KEY = 2 ** 20;

/** A Bash script that takes its input as an argument, so that nothing is pasted into its text. */
const bash = (script) => ({ script, scriptfile: "", type: 0, scriptargtype: 1, escaping: 0 });
const action = (script) => ({
  type: "action.script",
  version: 2,
  config: { ...bash(script), concurrently: false },
  to: [["tell"]],
});
const quietly = (command) => action(/* sh */ `said=$(${BECKON} ${command} -- "$1" 2>&1) || printf %s "$said"`);

const objects = {
  list: {
    type: "input.scriptfilter",
    version: 3,
    config: {
      ...bash(LIST),
      keyword: "beckon",
      title: "Show Waiting Agents",
      withspace: true,
      argumenttype: 1,
      alfredfiltersresults: true,
      alfredfiltersresultsmatchmode: 2,
      // Alfred writes these itself, and whether it has defaults for them is not documented.
      subtext: "",
      runningsubtext: "",
      argumenttreatemptyqueryasnil: true,
      argumenttrimmode: 0,
      queuemode: 1,
      queuedelaymode: 0,
      queuedelaycustom: 3,
      queuedelayimmediatelyinitially: true,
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
  next: { ...action(/* sh */ `${BECKON} next 2>&1 | grep -v '^Jumped to ' || true`), at: [1, 2] },
  tell: {
    type: "output.notification",
    version: 1,
    config: {
      title: "Beckon",
      text: "{query}",
      onlyshowifquerypopulated: true,
      lastpathcomponent: false,
      removeextension: false,
    },
    to: [],
    at: [2, 1],
  },
};

/** In the form of a UUID, as Alfred's own are, and the same in every build, so that an update keeps the hotkey. */
const uidOf = (name) =>
  createHash("md5")
    .update(name)
    .digest("hex")
    .toUpperCase()
    .replace(/(.{8})(.{4})(.{4})(.{4})/, "$1-$2-$3-$4-");

const each = (make) => Object.fromEntries(Object.entries(objects).map(([name, object]) => [uidOf(name), make(object)]));

const info = {
  name: "Beckon",
  bundleid: "local.beckon",
  createdby: "Beckon",
  description,
  version,
  readme: "Type `beckon` for the list. Double-click the Hotkey to choose the key that jumps to the longest wait.",
  variables: { BECKON_HOME: "" },
  objects: Object.entries(objects).map(([name, { type, version, config }]) => ({
    uid: uidOf(name),
    type: `alfred.workflow.${type}`,
    version,
    config,
  })),
  connections: each(({ to }) =>
    to.map(([name, modifiers = 0]) => ({
      destinationuid: uidOf(name),
      modifiers,
      modifiersubtext: "",
      vitoclose: false,
    })),
  ),
  uidata: each(({ at: [column, row] }) => ({ xpos: 50 + column * 220, ypos: 50 + row * 130 })),
};

mkdirSync("dist", { recursive: true });
const files = { "info.plist": strToU8(plist.build(info)), "icon.png": readFileSync("assets/icons/icon.png") };
writeFileSync("dist/Beckon.alfredworkflow", zipSync(files));
