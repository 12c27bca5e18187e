// Stands in for @raycast/api. A component becomes a plain element of the same name, and a call is recorded.
// raycast-rules.ts checks each frame, and raycast.tsx plays the part of the application.
import { createContext, createElement, use, useId, useSyncExternalStore } from "react";

/** The application's side of one view: its selection, which an item follows. */
export const Application = createContext(undefined);

/** Props that Raycast draws as part of the element. */
const SLOTS = ["actions", "detail", "metadata", "searchBarAccessory", "alternate"];

function element(name, { children, ...props }, showsSlots = true) {
  const own = Object.fromEntries(Object.entries(props).filter(([key]) => !SLOTS.includes(key)));
  return createElement(name, own, children, ...SLOTS.map((slot) => showsSlots && props[slot]));
}

function ListItem(props) {
  const [madeUp, { subscribe, selectedId }] = [useId(), use(Application)];
  const id = props.id ?? madeUp;
  const isSelected = useSyncExternalStore(subscribe, () => selectedId() === id);
  return element("List.Item", { ...props, id }, isSelected);
}

function component(name) {
  return new Proxy(name === "List.Item" ? ListItem : (props) => element(name, props), {
    get: (target, key) =>
      typeof key === "string" && /^[A-Z]/.test(key) ? (target[key] ??= component(`${name}.${key}`)) : target[key],
  });
}

export const [Action, ActionPanel, Form, List, MenuBarExtra] = [
  "Action",
  "ActionPanel",
  "Form",
  "List",
  "MenuBarExtra",
].map(component);

export const Detail = component("Detail");

/** From "cmd+shift+c". */
export const shortcut = (keys) => ({ modifiers: keys.split("+").slice(0, -1), key: keys.split("+").at(-1) });

export const COMMON_SHORTCUTS = {
  Copy: "cmd+shift+c",
  CopyName: "cmd+opt+c",
  CopyPath: "cmd+ctrl+c",
  Save: "cmd+s",
  Duplicate: "cmd+shift+s",
  Edit: "cmd+e",
  New: "cmd+n",
  Open: "cmd+o",
  OpenWith: "cmd+shift+o",
  Pin: "cmd+.",
  Refresh: "cmd+r",
  Remove: "ctrl+d",
  RemoveAll: "ctrl+shift+d",
  ToggleQuickLook: "cmd+y",
};

const names = new Proxy({}, { get: (_, name) => name });
export const [Color, Icon] = [names, names];
export const Keyboard = { Shortcut: { Common: new Proxy({}, { get: (_, name) => shortcut(COMMON_SHORTCUTS[name]) }) } };
Action.Style = names;
export const Alert = { ActionStyle: names };
export const Toast = { Style: names };
export const LaunchType = { UserInitiated: "userInitiated", Background: "background" };
// @raycast/utils makes its sign-in clients as it loads.
export const OAuth = { PKCEClient: class {}, RedirectMethod: names };

export const environment = {};
export const Clipboard = { copy: jest.fn() };
export const confirmAlert = jest.fn();
export const getPreferenceValues = jest.fn();
export const launchCommand = jest.fn();
export const open = jest.fn();
export const openCommandPreferences = jest.fn();
export const openExtensionPreferences = jest.fn();
export const pop = jest.fn();
export const push = jest.fn();
export const useNavigation = () => ({ pop, push });
export const showHUD = jest.fn();
export const showToast = jest.fn(async (options) => ({ ...options, hide: jest.fn() }));

/** What Raycast would keep on disk. A key has its namespace before it, if it has one. */
export const cached = new Map();
const subscribers = new Set();

export class Cache {
  constructor({ namespace = undefined, capacity = 10 * 2 ** 20 } = {}) {
    const nameOf = (key) => (namespace ? `${namespace}/${key}` : key);
    this.get = (key) => cached.get(nameOf(key));
    this.remove = (key) => cached.delete(nameOf(key));
    this.set = (key, value) => {
      if (value.length <= capacity) cached.set(nameOf(key), value);
      subscribers.forEach((subscriber) => subscriber.namespace === namespace && subscriber.notify(key, value));
    };
    this.subscribe = (notify) => {
      const subscriber = { namespace, notify };
      subscribers.add(subscriber);
      return () => subscribers.delete(subscriber);
    };
  }
}

export const PopToRootType = names;
