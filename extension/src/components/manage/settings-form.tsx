import { existsSync, writeFileSync } from "node:fs";
import { Action, ActionPanel, Form, Icon, open, useNavigation } from "@raycast/api";
import type { Setting } from "../../../../shared/manage";
import { useManage } from "../../hooks/use-manage";
import { paths } from "../../lib/companion";
import { showSuccess, withToast } from "../../lib/feedback";
import { manage } from "../../lib/manage";

export function SettingsForm({ onChange }: { onChange(): void }) {
  const { results: settings = [], failure, isLoading } = useManage({ ask: "settings" });
  const { pop } = useNavigation();

  async function save(entered: Form.Values) {
    // Only what the user changed is written, so that the rest keeps following the defaults.
    const changed = settings.filter(({ key, value }) => String(entered[key]) !== value);
    const values = Object.fromEntries(changed.map(({ key }) => [key, String(entered[key])]));
    await manage({ ask: "change-settings", values });
    await showSuccess("Saved the settings");
    onChange();
    pop();
  }

  return (
    <Form
      navigationTitle="Settings"
      isLoading={isLoading}
      actions={
        <ActionPanel>
          {settings.length > 0 && (
            <Action.SubmitForm
              icon={Icon.Check}
              title="Save Settings"
              onSubmit={(entered) => withToast(() => save(entered))()}
            />
          )}
          <OpenSettingsFile />
        </ActionPanel>
      }
    >
      {failure && <Form.Description text={`${failure.message} ${failure.remedy}`} />}
      {settings.map((setting) => (
        <Field key={setting.key} setting={setting} />
      ))}
    </Form>
  );
}

function Field({ setting: { key, title, label = "", info, choices, value } }: { setting: Setting }) {
  if (!choices)
    return <Form.Checkbox id={key} title={title} label={label} info={info} defaultValue={value === "true"} />;
  return (
    <Form.Dropdown id={key} title={title} placeholder="Search" defaultValue={value}>
      {choices.map((choice) => (
        <Form.Dropdown.Item key={choice.value} {...choice} />
      ))}
    </Form.Dropdown>
  );
}

export function OpenSettingsFile() {
  async function openFile() {
    const { config } = paths();
    // There is no file until a setting has been changed.
    if (!existsSync(config)) writeFileSync(config, "{}\n", { mode: 0o600 });
    await open(config);
  }
  return <Action icon={Icon.Document} title="Open Settings File" onAction={withToast(openFile)} />;
}
