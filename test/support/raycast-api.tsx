// Stands in for @raycast/api. A component becomes a plain element of the same name, and a call is recorded.
import { createElement } from "react";

/** Props that Raycast draws as part of the element. */
const SLOTS = ["actions", "detail", "metadata", "searchBarAccessory"];

function component(name) {
  const draw = ({ children, ...props }) => createElement(name, props, children, ...SLOTS.map((slot) => props[slot]));
  return new Proxy(draw, {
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

const names = new Proxy({}, { get: (_, name) => name });
export const [Color, Icon] = [names, names];
export const Keyboard = { Shortcut: { Common: names } };
export const Toast = { Style: names };
export const LaunchType = { UserInitiated: "userInitiated", Background: "background" };
// @raycast/utils makes its sign-in clients as it loads.
export const OAuth = { PKCEClient: class {}, RedirectMethod: names };

export const environment = {};
export const Clipboard = { copy: jest.fn() };
export const getPreferenceValues = jest.fn();
export const launchCommand = jest.fn();
export const openCommandPreferences = jest.fn();
export const openExtensionPreferences = jest.fn();
export const pop = jest.fn();
export const useNavigation = () => ({ pop });
export const showHUD = jest.fn();
export const showToast = jest.fn();

/** What Raycast would keep on disk. */
export const cached = new Map();
const subscribers = new Set();

export class Cache {
  get = (key) => cached.get(key);
  set = (key, value) => {
    cached.set(key, value);
    subscribers.forEach((notify) => notify(key, value));
  };
  subscribe = (notify) => {
    subscribers.add(notify);
    return () => subscribers.delete(notify);
  };
}
