import { Action, ActionPanel, Form, Icon, Keyboard, type LaunchProps } from "@raycast/api";
import { createDeeplink, usePromise } from "@raycast/utils";
import { useMemo, useState } from "react";
import { toProblem } from "../../shared/errors";
import { tilde } from "../../shared/paths";
import { folderName, withoutControls } from "../../shared/text";
import { useConnection } from "./hooks/use-connection";
import { useStart } from "./hooks/use-start";
import { ask } from "./lib/companion";
import { withProgress } from "./lib/feedback";
import { agentIcon } from "./lib/icons";
import { explain, MANAGE } from "./lib/remedies";
import { readRequest } from "./lib/start-request";

interface Values {
  agent?: string;
  recent?: string;
  other?: string[];
  prompt?: string;
  plan?: boolean;
  model?: string;
  worktree?: boolean;
  branch?: string;
  where?: "auto" | "background" | "terminal";
}

export default function NewAgentSession({ arguments: args, launchContext }: Partial<LaunchProps>) {
  useConnection();
  const { data, error, isLoading, revalidate } = usePromise(() => ask("launchOptions", {}), [], { onError() {} });
  const request = useMemo(() => data && readRequest(args, launchContext, data), [args, launchContext, data]);
  const start = useStart(request, data);
  const [chosen, setChosen] = useState<Values>({});
  const [lacksFolder, setLacksFolder] = useState(false);
  const note = (values: Values) => setChosen((before) => ({ ...before, ...values }));

  const folders = [...new Set([request?.folder ?? [], data?.folders ?? []].flat())];
  const project = chosen.other?.[0] ?? chosen.recent ?? folders[0];
  const context = { folder: project, agent: chosen.agent ?? request?.agent };

  const agentChoice = data?.agents.find(({ name }) => name === context.agent) ?? data?.agents[0];

  const failure = error && explain(toProblem(error));
  const fix = failure?.fix ?? MANAGE;

  function submit({ agent = "", recent = "", other = [], prompt, plan, model, worktree, branch = "", where }: Values) {
    const folder = other[0] ?? recent;
    if (!folder) return setLacksFolder(true);
    const place = where === "background" ? { background: true } : { where };
    const setup = { plan: plan || undefined, model: model?.trim() || undefined };
    return start({ agent, folder, prompt, ...setup, worktree: !!worktree && (branch || true), ...place });
  }

  return (
    <Form
      isLoading={isLoading}
      actions={
        <ActionPanel>
          {data && <Action.SubmitForm title="Start Session" icon={Icon.Play} onSubmit={submit} />}
          {failure && (
            <Action
              icon={fix.icon}
              title={fix.title}
              onAction={withProgress(`${fix.title}…`, () => fix.run().then(revalidate))}
            />
          )}
          {project && (
            <Action.CreateQuicklink
              title="Create Quicklink for Project"
              shortcut={Keyboard.Shortcut.Common.Save}
              quicklink={{
                name: `Start Agent in ${folderName(project) ?? "/"}`,
                link: createDeeplink({ command: "new-agent-session", context }),
              }}
            />
          )}
        </ActionPanel>
      }
    >
      {failure && <Form.Description text={`${failure.message} ${failure.remedy}`} />}
      {/* Rendered only once loaded: Raycast reads a default value once, and cannot restore an empty dropdown's choice. */}
      {data && request && (
        <>
          {request.misfits.map((misfit) => (
            <Form.Description key={misfit} title="Not Started" text={misfit} />
          ))}
          <Form.TextArea
            id="prompt"
            title="First Prompt"
            placeholder="Optional"
            defaultValue={request.prompt}
            autoFocus
          />
          <Form.Dropdown
            id="agent"
            title="Agent"
            defaultValue={request.agent}
            // A stored choice would win over the one that was asked for.
            storeValue={!request.agent}
            onChange={(agent) => note({ agent })}
          >
            {data.agents.map(({ name, label }) => (
              <Form.Dropdown.Item key={name} value={name} title={label} icon={agentIcon(name)} />
            ))}
          </Form.Dropdown>
          {folders.length > 0 && (
            <Form.Dropdown id="recent" title="Project" onChange={(recent) => note({ recent: recent || undefined })}>
              {folders.map((folder) => (
                <Form.Dropdown.Item key={folder} value={folder} title={withoutControls(tilde(folder))} />
              ))}
            </Form.Dropdown>
          )}
          <Form.FilePicker
            id="other"
            title={folders.length ? "Other Folder" : "Project"}
            info={folders.length ? "A folder chosen here is used in place of the project above." : undefined}
            error={lacksFolder && !project ? "Choose a folder." : undefined}
            canChooseDirectories
            canChooseFiles={false}
            allowMultipleSelection={false}
            onChange={(other) => note({ other })}
          />
          <Form.Separator />
          <Form.TextField id="model" title="Model" placeholder="The agent's default" />
          {agentChoice?.plans && (
            <Form.Checkbox
              id="plan"
              label="Start in Plan mode"
              info="The agent proposes a plan before it changes anything."
            />
          )}
          <Form.Checkbox
            id="worktree"
            label="Start in a new git worktree"
            onChange={(worktree) => note({ worktree })}
          />
          {chosen.worktree && (
            <Form.TextField
              id="branch"
              title="Branch"
              placeholder="The agent's name and the time"
              info="Names the new branch and its folder, so it is saved on disk."
            />
          )}
          <Form.Dropdown
            id="where"
            title="Open In"
            info="Automatic opens a tmux window if you are using tmux, and otherwise a terminal."
            storeValue
          >
            <Form.Dropdown.Item value="auto" title="Automatic" />
            <Form.Dropdown.Item value="background" title="tmux, in the Background" />
            <Form.Dropdown.Item value="terminal" title="A New Terminal" />
          </Form.Dropdown>
        </>
      )}
    </Form>
  );
}
