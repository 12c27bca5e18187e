import { Action, ActionPanel, Form, Icon, useNavigation } from "@raycast/api";
import { useContext, useRef, useState } from "react";
import type { Change, Outcome, Step } from "../../../../shared/steps";
import { problemOf } from "../../../../shared/errors";
import { withoutDeclined, type Applied, type Goal } from "../../../../shared/manage";
import { printable } from "../../../../shared/text";
import { useManage } from "../../hooks/use-manage";
import { confirmDestructive, showOutcomes, showProgress, withToast } from "../../lib/feedback";
import { launch } from "../../lib/launch";
import { manage } from "../../lib/manage";
import { explain, titleOf } from "../../lib/remedies";
import { Reload } from "./row";

type Props = { title: string; goal: Goal; onChange(): void };

const WHEN_DONE: Partial<Record<Goal["name"], string>> = { setup: "Beckon is set up", remove: "Beckon is removed" };

const MENU_BAR = "Turn on the menu bar";
/** Raycast lets no extension do these for the user. */
const LEFT_IN_RAYCAST = [
  "When Raycast asks about opening Agent Status, choose Always.",
  "Give Jump to Waiting Agent a hotkey in Raycast's Settings > Extensions.",
].join("\n");

/** A checkbox's label has one line. One that may not fit is repeated in the tooltip. */
const LABEL_LENGTH = 55;

export function PlanAction({ icon, title, goal }: { icon: Icon; title: string; goal: Goal }) {
  const reload = useContext(Reload);
  return <Action.Push icon={icon} title={title} target={<PlanForm title={title} goal={goal} onChange={reload} />} />;
}

export const ChangeAction = ({ icon, action }: { icon: Icon; action: Change }) => (
  <PlanAction icon={icon} title={titleOf(action)} goal={{ name: "one-action", action }} />
);

export const SetUpAction = () => <PlanAction icon={Icon.Download} title="Set Up Beckon" goal={{ name: "setup" }} />;

/** Shows what a plan will change, carries it out on request, and then shows what became of each step. */
export function PlanForm({ title, goal, onChange }: Props) {
  const { results: steps, failure, isLoading } = useManage({ ask: "plan", goal });
  const [outcomes, setOutcomes] = useState<Applied[]>();
  const [isApplying, setIsApplying] = useState(false);
  const isSubmitted = useRef(false);
  const { pop } = useNavigation();

  async function apply(plan: Step[], wanted: Form.Values) {
    if (isSubmitted.current || (goal.name === "remove" && !(await confirmRemoval(goal.purge)))) return;
    isSubmitted.current = true;
    const declined = plan.filter(({ kind }, i) => kind === "optional" && !wanted[`step${i}`]);
    const agreed = withoutDeclined(plan, declined);
    const done: Applied[] = [];
    function record(outcome: Applied) {
      done.push(outcome);
      setOutcomes([...done]);
    }
    setIsApplying(true);
    try {
      await showProgress(title);
      await manage({ ask: "apply", steps: agreed }, record);
      const isUp = done.length === agreed.length && !done.at(-1)?.problem;
      if (goal.name === "setup" && isUp) record(await turnOnMenuBar());
      await showOutcomes(WHEN_DONE[goal.name] ?? "Done", done);
    } finally {
      isSubmitted.current = done.length > 0;
      setIsApplying(false);
      onChange();
    }
  }

  return (
    <Form
      navigationTitle={title}
      isLoading={isLoading || isApplying}
      actions={
        <ActionPanel>
          {steps && !outcomes && !isApplying && (
            <Action.SubmitForm
              icon={Icon.Check}
              title={title}
              onSubmit={(wanted) => withToast(() => apply(steps, wanted))()}
            />
          )}
          {!isApplying && copySnippets(outcomes?.filter(({ problem }) => problem))}
          {(outcomes || failure) && !isApplying && <Action icon={Icon.Check} title="Done" onAction={pop} />}
          {!isApplying && copySnippets(outcomes?.filter(({ problem }) => !problem))}
        </ActionPanel>
      }
    >
      {failure && <Form.Description text={`${failure.message} ${failure.remedy}`} />}
      {outcomes ? <Outcomes outcomes={outcomes} /> : steps && <Steps steps={steps} isSetup={goal.name === "setup"} />}
      {steps && goal.name === "remove" && (
        <Form.Description title="Afterward" text="The extension stays. Remove it in Raycast's Settings > Extensions." />
      )}
    </Form>
  );
}

/** The optional steps come last, since a title seems to head every row below it. */
function Steps({ steps, isSetup }: { steps: Step[]; isSetup: boolean }) {
  const certain = steps.filter(({ kind }) => kind !== "optional").map(({ does }) => does);
  const firstOptional = steps.findIndex(({ kind }) => kind === "optional");
  return (
    <>
      <Lines title="Beckon Will" lines={isSetup ? [...certain, MENU_BAR] : certain} />
      {steps.map(({ does, kind }, i) => {
        const title = i === firstOptional ? "And If You Want" : undefined;
        const label = printable(does);
        const info = label.length > LABEL_LENGTH ? label : undefined;
        return (
          kind === "optional" && (
            <Form.Checkbox key={i} id={`step${i}`} title={title} label={label} info={info} defaultValue />
          )
        );
      })}
    </>
  );
}

/** What needs the user comes first, each thing once. */
function Outcomes({ outcomes }: { outcomes: Applied[] }) {
  const tasks = new Set(outcomes.flatMap(({ leftToDo }) => leftToDo?.split("\n") ?? []));
  return (
    <>
      <Lines title="Failed" lines={outcomes.filter(({ problem }) => problem).map(wordsFor)} />
      <Lines title="Left for You" lines={[...tasks].map((task, i) => `${i + 1}. ${task}`)} />
      <Lines title="Done" lines={outcomes.filter(({ problem }) => !problem).map(wordsFor)} />
    </>
  );
}

const Lines = ({ title, lines }: { title: string; lines: string[] }) =>
  lines.length > 0 && <Form.Description title={title} text={printable(lines.join("\n"))} />;

/** A form's text cannot be selected. The snippet of a step that failed comes before Done, and so is on Enter. */
const copySnippets = (outcomes: Outcome[] = []) =>
  outcomes
    .flatMap(({ snippet }) => snippet ?? [])
    .map(({ file, text }, i) => (
      <Action.CopyToClipboard key={i} title={`Copy Snippet for ${printable(file)}`} content={text} />
    ));

const wordsFor = ({ does, remark, problem }: Outcome) =>
  [does, remark, problem?.message, problem && explain(problem).remedy].filter(Boolean).join("\n");

/** Raycast shows a menu-bar command only once it has been run. */
async function turnOnMenuBar(): Promise<Applied> {
  try {
    await launch("agent-status");
    return { does: MENU_BAR, leftToDo: LEFT_IN_RAYCAST };
  } catch {
    const remedy = "Enable Agent Status in Raycast's Settings > Extensions, and open it once.";
    return { does: MENU_BAR, problem: problemOf("no-menu-bar", "Raycast did not turn on the menu bar.", remedy) };
  }
}

const confirmRemoval = (purge: boolean) =>
  confirmDestructive("Remove", {
    icon: Icon.Trash,
    title: "Remove Beckon?",
    message: `Your agents' files are restored, and alerts stop. Beckon's settings and log ${purge ? "are deleted" : "stay"}.`,
  });
