import { refusals, show } from "../../support/raycast";
import { Action, ActionPanel, Form, List, MenuBarExtra, shortcut } from "../../support/raycast-api";

// A stand-in that let these through would pass an extension that Raycast does not show.

const withActions = (...keys) => (
  <Form
    actions={
      <ActionPanel>
        {keys.map((each, i) => (
          <Action key={i} title={`Action ${i}`} shortcut={shortcut(each)} />
        ))}
      </ActionPanel>
    }
  />
);

test.each([
  ['"\\ud83d" is ill-formed', <List searchBarPlaceholder={"\ud83d"} />],
  ["List takes no text", <List>Nobody waits</List>],
  ["MenuBarExtra takes no Action", <MenuBarExtra children={<Action title="Jump" />} />],
  ["List.Item lacks its title", <List children={<List.Item />} />],
  [
    "The id a is there twice",
    <List
      children={[1, 2].map((key) => (
        <List.Item key={key} id="a" title="A" />
      ))}
    />,
  ],
  [
    "An item with an alternate uses Option",
    <MenuBarExtra.Item title="A" shortcut={shortcut("opt+a")} alternate={<MenuBarExtra.Item title="B" />} />,
  ],
  ["The shortcut cmd+k is reserved", withActions("cmd+k")],
  ["The shortcut cmd+shift+d is there twice", withActions("cmd+shift+d", "shift+cmd+d")],
])("the stand-in refuses a frame in which %s", async (fault, element) => {
  await show(element);
  expect([...new Set(refusals.splice(0))]).toEqual([fault]);
});

test("it unloads a menu once an item has been chosen", async () => {
  const menu = await show(
    <MenuBarExtra children={<MenuBarExtra.Item title="Jump" onAction={() => {}} />} />,
    "menu-bar",
  );
  await menu.choose("Jump");
  expect(menu.isLoaded()).toBe(false);
});
