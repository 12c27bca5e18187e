import { Action, ActionPanel, Form, Icon, useNavigation } from "@raycast/api";
import { Fragment, useContext, useState } from "react";
import type { Setting } from "../../../../shared/manage";
import { useManage } from "../../hooks/use-manage";
import { paths } from "../../lib/companion";
import { showSuccess, withToast } from "../../lib/feedback";
import { manage } from "../../lib/manage";
import { titleCase } from "../../lib/title-case";
import { Reload } from "./row";

type Values = Record<string, string | boolean>;

/** A checkbox's label has one line. One that may not fit is repeated in the tooltip. */
const LABEL_LENGTH = 55;

export function SettingsAction() {
  const reload = useContext(Reload);
  return <Action.Push icon={Icon.Gear} title="Change Settings" target={<SettingsForm onChange={reload} />} />;
}

function SettingsForm({ onChange }: { onChange(): void }) {
  const { results: settings = [], failure, isLoading } = useManage({ ask: "settings" });
  const [errors, setErrors] = useState<{ key: string; error: string }[]>([]);
  const { pop } = useNavigation();

  async function save(entered: Values) {
    // Only what the user changed is written, so that the rest keeps following the defaults.
    const changes = settings.flatMap(({ key, type, value, default: usual }): [string, string][] => {
      // An empty field shows the default, as its placeholder.
      const input = String(entered[key] ?? "").trim() || String(usual);
      return input === (type === "secret" ? "" : String(value)) ? [] : [[key, input]];
    });
    const refused = await manage({ ask: "change-settings", values: Object.fromEntries(changes) });
    if (refused.length) return setErrors(refused);
    await showSuccess("Saved the settings");
    onChange();
    pop();
  }

  const groupOf = (i: number) => settings[i]?.key.split(".")[0];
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
              onSubmit={(entered: Values) => withToast(() => save(entered))()}
            />
          )}
          {failure && <Action.Open icon={Icon.Document} title="Open Settings File" target={paths().config} />}
        </ActionPanel>
      }
    >
      {failure && <Form.Description text={`${failure.message} ${failure.remedy}`} />}
      {settings.map((setting, i) => (
        <Fragment key={setting.key}>
          {i > 0 && groupOf(i) !== groupOf(i - 1) && <Form.Separator />}
          <Field
            setting={setting}
            error={errors.find(({ key }) => key === setting.key)?.error}
            onChange={() => errors.length && setErrors(errors.filter(({ key }) => key !== setting.key))}
          />
        </Fragment>
      ))}
    </Form>
  );
}

function Field({ setting, ...state }: { setting: Setting; error?: string; onChange(): void }) {
  const { key, type, choices = [], description, value } = setting;
  // With the colon, "Alerts: Failed" does not read as news.
  const common = { id: key, title: key.split(".").map(titleCase).join(": "), info: description, ...state };
  if (type === "switch") {
    const info = description.length > LABEL_LENGTH ? description : undefined;
    return <Form.Checkbox {...common} label={description} info={info} defaultValue={!!value} />;
  }
  if (type === "secret")
    return <Form.PasswordField {...common} placeholder={value ? "Set; type to replace it" : "Not set"} />;
  const filled = {
    ...common,
    placeholder: `${setting.default}` || "Not set",
    defaultValue: `${value}`,
  };
  if (type !== "choice") return <Form.TextField {...filled} />;
  return (
    <Form.Dropdown {...filled}>
      {choices.map((choice) => (
        <Form.Dropdown.Item key={choice} value={choice} title={choice} />
      ))}
    </Form.Dropdown>
  );
}
