// What Raycast refuses, drops or mixes up in a frame. A frame is a tree of { type, props, children }.
import { existsSync } from "node:fs";
import { join } from "node:path";
import { environment, shortcut } from "./raycast-api";

const FIELD = /^Form\.(TextField|PasswordField|TextArea|Dropdown|TagPicker|FilePicker|Checkbox)$/;
const ITEM = /^(List\.(Dropdown\.)?Item|Form\.(Dropdown|TagPicker)\.Item|MenuBarExtra\.Item)$/;

/** Whatever is not named here takes no children. */
const CHILDREN = {
  List: /^(List\.(Section|Item|EmptyView|Dropdown)|ActionPanel)$/,
  "List.Section": /^List\.Item$/,
  "List.Item": /^(ActionPanel|List\.Item\.Detail)$/,
  "List.EmptyView": /^ActionPanel$/,
  "List.Dropdown": /^List\.Dropdown\.(Section|Item)$/,
  "List.Dropdown.Section": /^List\.Dropdown\.Item$/,
  "List.Item.Detail": /^List\.Item\.Detail\.Metadata$/,
  "List.Item.Detail.Metadata": /^List\.Item\.Detail\.Metadata\.(Label|Link|TagList|Separator)$/,
  "List.Item.Detail.Metadata.TagList": /^List\.Item\.Detail\.Metadata\.TagList\.Item$/,
  Detail: /^(ActionPanel|Detail\.Metadata)$/,
  "Detail.Metadata": /^Detail\.Metadata\.(Label|Link|TagList|Separator)$/,
  "Detail.Metadata.TagList": /^Detail\.Metadata\.TagList\.Item$/,
  ActionPanel: /^(Action(\.\w+)?|ActionPanel\.(Section|Submenu))$/,
  "ActionPanel.Section": /^(Action(\.\w+)?|ActionPanel\.Submenu)$/,
  "ActionPanel.Submenu": /^(Action(\.\w+)?|ActionPanel\.(Section|Submenu))$/,
  Form: /^(Form\.\w+|ActionPanel)$/,
  "Form.Dropdown": /^Form\.Dropdown\.(Section|Item)$/,
  "Form.TagPicker": /^Form\.TagPicker\.Item$/,
  MenuBarExtra: /^MenuBarExtra\.(Item|Section|Submenu)$/,
  "MenuBarExtra.Item": /^MenuBarExtra\.Item$/,
  "MenuBarExtra.Section": /^MenuBarExtra\.(Item|Submenu)$/,
  "MenuBarExtra.Submenu": /^MenuBarExtra\.(Item|Section|Submenu)$/,
};

const REQUIRED = [
  [ITEM, "title"],
  [/^(Action|Action\.(Push|Open)|(MenuBarExtra|ActionPanel)\.Submenu|.*Metadata\.Label)$/, "title"],
  [/(Dropdown|TagPicker)\.Item$/, "value"],
  [FIELD, "id"],
  [/^Form\.Description$/, "text"],
  [/^List\.Dropdown$/, "tooltip"],
  [/^Action\.(Push|Open)$/, "target"],
  [/^Action\.OpenWith$/, "path"],
  [/^Action\.CopyToClipboard$/, "content"],
];

export const keysOf = ({ modifiers, key }) => [...modifiers.toSorted(), key].join("+");

const RESERVED =
  "cmd+w delete deleteForward cmd+delete opt+delete escape cmd+k cmd+, cmd+p cmd+shift+/ enter return cmd+q cmd+escape cmd+enter cmd+return cmd+a"
    .split(" ")
    .map((keys) => keysOf(shortcut(keys)));

export const descendants = (node) =>
  node && typeof node === "object" ? [node, ...(node.children ?? []).flatMap(descendants)] : [];

const ofType = (node, type) => descendants(node).filter((each) => type.test(each.type));

/** Raycast 1 refuses a whole view for half of a surrogate pair. */
export const illFormed = (value) =>
  stringsIn(value).flatMap((text) => (text.isWellFormed() ? [] : `${JSON.stringify(text.slice(-40))} is ill-formed`));

/** Raycast has its own way for all that a command does on this machine. */
export const namedCommands = (value) =>
  stringsIn(value).flatMap((text) => (text.includes("`beckon ") ? `${JSON.stringify(text)} names a command` : []));

const stringsIn = (value) =>
  typeof value === "string"
    ? [value]
    : value && typeof value === "object"
      ? Object.values(value).flatMap(stringsIn)
      : [];

function doubled(what, values) {
  const seen = new Set();
  return values.flatMap((value) => (seen.has(value) ? `${what} ${value} is there twice` : (seen.add(value), [])));
}

/** An alternate's shortcut is its parent's with Option. */
const faultsOfAlternate = (parent, { props, children }) => [
  ...(props.shortcut || children ? ["An alternate has a shortcut or an alternate"] : []),
  ...(parent.props.shortcut?.modifiers.includes("opt") ? ["An item with an alternate uses Option"] : []),
];

function faultsOfNode(node) {
  const { type, props } = node;
  const children = node.children ?? [];
  const propOf = (pattern, name) => ofType(node, pattern).flatMap((each) => each.props[name] ?? []);
  const assets = stringsIn([props.icon, props.accessories?.map(({ icon }) => icon)]).filter((source) =>
    /\.(png|svg)$/.test(source),
  );
  const isReserved = props.shortcut && RESERVED.includes(keysOf(props.shortcut));
  return [
    ...illFormed(props),
    ...namedCommands(props),
    ...children.flatMap((child) =>
      CHILDREN[type]?.test(child.type) ? [] : `${type} takes no ${child.type ?? "text"}`,
    ),
    ...REQUIRED.flatMap(([types, name]) =>
      types.test(type) && props[name] == null ? `${type} lacks its ${name}` : [],
    ),
    ...assets.flatMap((file) => (existsSync(join(environment.assetsPath, file)) ? [] : `There is no asset ${file}`)),
    ...(type === "MenuBarExtra.Item" ? children.flatMap((alternate) => faultsOfAlternate(node, alternate)) : []),
    ...(isReserved ? [`The shortcut ${keysOf(props.shortcut)} is reserved`] : []),
    ...(type === "ActionPanel" ? doubled("The shortcut", propOf(/^Action/, "shortcut").map(keysOf)) : []),
    ...(type === "MenuBarExtra" ? doubled("The shortcut", propOf(ITEM, "shortcut").map(keysOf)) : []),
    ...(type === "List" ? doubled("The id", propOf(/^List\.Item$/, "id")) : []),
    ...(type === "Form" ? doubled("The id", propOf(FIELD, "id")) : []),
    ...(/(Dropdown|TagPicker)$/.test(type) ? doubled("The value", propOf(ITEM, "value")) : []),
    ...(type.startsWith("MenuBarExtra")
      ? doubled(
          "The title",
          children.flatMap((child) =>
            child.props?.onAction ? descendants(child).map(({ props }) => props.title) : [],
          ),
        )
      : []),
  ];
}

export const faultsOf = (frame) => descendants(frame).flatMap(faultsOfNode);

/** What a form sends: each field's value as the user left it, or else as Raycast fills it in. */
export function formValues(frame, entered) {
  const fields = ofType(frame, FIELD);
  for (const [id, value] of Object.entries(entered)) {
    const field = fields.find(({ props }) => props.id === id);
    if (!field) throw new Error(`The form has no field ${id}.`);
    const offered = ofType(field, ITEM).map(({ props }) => props.value);
    if (/Dropdown|TagPicker/.test(field.type)) expect(offered).toEqual(expect.arrayContaining([value].flat()));
  }
  const untouched = (field) =>
    /Dropdown/.test(field.type) ? (ofType(field, ITEM)[0]?.props.value ?? "") : /Picker/.test(field.type) ? [] : "";
  return Object.fromEntries(
    fields.map((field) => [field.props.id, entered[field.props.id] ?? field.props.defaultValue ?? untouched(field)]),
  );
}
