import { lstatSync, statSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { readOrBeWary } from "../../../companion/config/follow";
import { configFileOf } from "../../../companion/setup/config-file";
import { DEFAULTS } from "../../../companion/config/settings";
import { read, sandbox, write } from "../../support/sandbox";

const fileWith = (config) => sandbox({ config }).paths.config;

test("a first setting makes a file with a format version", () => {
  const file = fileWith(null);
  expect(configFileOf({ config: file }).read().config).toEqual(DEFAULTS);
  configFileOf({ config: file }).write("alerts.sound", "false");
  expect(JSON.parse(read(file))).toEqual({ version: 1, alerts: { sound: false } });
});

test.each([
  ["a byte order mark and CRLF", '\uFEFF{\r\n  "alerts": {\r\n    "sound": false\r\n  },\r\n  "version": 1\r\n}\r\n'],
  [
    "comments, tabs and a trailing comma",
    '// mine\n{\n\t"version": 1,\n\t"alerts": { "sound": false /* hush */, },\n}',
  ],
  ["a dotted key and an unknown one", '{ "version": 1, "alerts.sound": false, "later": [1] }'],
])("a file with %s is read, and only the value changes", (_, text) => {
  const file = fileWith(text);
  expect(configFileOf({ config: file }).read().config).toEqual({ ...DEFAULTS, "alerts.sound": false });
  configFileOf({ config: file }).write("alerts.sound", "true");
  expect(read(file)).toBe(text.replace("false", "true"));
});

test("a link stays a link, and its file keeps its mode", () => {
  const box = sandbox({ config: null });
  const [real, link] = [join(box.root, "dotfiles.json"), join(box.root, "config.json")];
  write(real, {}, 0o640);
  symlinkSync(real, link);
  configFileOf({ config: link }).write("port", "4000");
  expect([lstatSync(link).isSymbolicLink(), statSync(real).mode & 0o777]).toEqual([true, 0o640]);
  expect(configFileOf({ config: real }).read().config.port).toBe(4000);
});

test.each([
  ['{\n  "port": 4000\n  "list": {}\n}', "is not valid JSON (CommaExpected on line 3)"],
  ["[]", "must hold a JSON object"],
  ['{ "version": 2 }', "has format version 2, and this Beckon reads version 1"],
  [Buffer.from("{}", "utf16le").toString(), "is not saved as UTF-8"],
])("%j is refused with its cause, and never overwritten", (text, cause) => {
  const file = fileWith(text);
  expect(() => configFileOf({ config: file }).read()).toThrow(cause);
  expect(() => configFileOf({ config: file }).write("menuBar.wake", "false")).toThrow(cause);
  expect(read(file)).toBe(text);
});

test.each([
  [{ port: 80 }, "port must be a port from 1024 to 65535, or 0, so it counts as 0", {}],
  [{ alerts: { sound: "no", failed: false } }, "alerts.sound must be true or false", { "alerts.failed": false }],
  [{ replies: { enabled: "false" } }, "so it counts as false", { "replies.enabled": false }],
  [{ alerts: false }, "alerts must be an object", { "alerts.showText": false }],
])("the wrong value in %j costs only itself, and turns nothing private on", (wrong, cause, expected) => {
  const file = fileWith({ ...wrong, menuBar: { wake: false } });
  const { config, problem, unknownKeys } = configFileOf({ config: file }).read();
  expect(config).toEqual({ ...DEFAULTS, "menuBar.wake": false, ...expected });
  expect([problem.message, unknownKeys]).toEqual([expect.stringContaining(cause), []]);
});

test("a file that cannot be parsed turns off text in banners, replies and the phone", () => {
  const lastGood = { ...DEFAULTS, "phone.url": "https://ntfy.example/topic", "alerts.sound": false };
  const { config, problem } = readOrBeWary(configFileOf({ config: fileWith("{") }), lastGood);
  expect(config).toEqual({ ...lastGood, "alerts.showText": false, "replies.enabled": false, "phone.url": "" });
  expect(problem.message).toMatch(/not valid JSON.* text in banners, replies and the phone are off/);
});

test("so does a file that a failed save has left empty", () => {
  const { config, problem } = readOrBeWary(configFileOf({ config: fileWith("\n") }), DEFAULTS);
  expect([config["replies.enabled"], problem.message]).toEqual([false, expect.stringContaining("is empty")]);
});
