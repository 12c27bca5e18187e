import { Color, Icon, List } from "@raycast/api";
import { Agents, Extras } from "./agents";
import { Away } from "./away";
import { Editors } from "./editors";
import { Findings } from "./findings";
import { General, Removal } from "./general";
import { OverviewList } from "./overview-list";
import { SetUpAction } from "./plan-form";
import { Row, type SectionProps } from "./row";

export const Manage = () => <OverviewList placeholder="Search agents and settings" sections={Sections} />;

function Sections({ overview }: SectionProps) {
  if (overview.app === "missing" && !overview.isRunning) return <BeforeSetup overview={overview} />;
  return (
    <>
      <Findings level="problem" overview={overview} />
      <General overview={overview} />
      <Agents overview={overview} />
      <Extras overview={overview} />
      <Editors overview={overview} />
      <Away overview={overview} />
      <Removal />
    </>
  );
}

function BeforeSetup({ overview }: SectionProps) {
  return (
    <>
      <List.Section title="Get Started">
        <Row
          id="setup"
          icon={Icon.Download}
          title="Set Up Beckon"
          subtitle="Shows what it will change first"
          status={["Not Set Up", Color.Yellow]}
        >
          <SetUpAction />
        </Row>
      </List.Section>
      <Agents overview={overview} />
      <Removal />
    </>
  );
}
