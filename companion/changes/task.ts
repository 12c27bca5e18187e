import { relative } from "node:path";
import pLimit from "p-limit";
import { excerpt } from "../../shared/text";
import { attribute, isInside, type Authorship } from "./authorship";
import type { Baseline } from "./baseline";
import { noDiff } from "./child";
import { describe } from "./describe";
import { gitBaseline } from "./git-baseline";
import { findPlace } from "./place";
import type { Diff } from "./result";
import { isIgnored } from "./status";
import { toolBaseline } from "./tool-baseline";
import { sizeOf, type Version } from "./versions";

interface Reading extends Omit<Diff, "elsewhere"> {
  unseen: Set<string>;
}

/** One task's changes. Its steps run one after another, so a folder that hangs holds one child at a time. */
export class Task {
  readonly authorship: Authorship = { own: new Set(), others: new Set(), borderline: new Set(), busyRoots: new Set() };
  /** Undefined until the folder has been read. */
  root?: string;
  endedAt?: number;
  private baseline?: Baseline;
  /** The result of a task that has ended. */
  private frozen?: Reading;
  private readonly inTurn = pLimit(1);
  /** Resolves when the baseline has been read, or could not be. */
  readonly ready: Promise<unknown>;

  /** With no `startedAt`, the starting point is unknown. */
  constructor(
    readonly cwd: string,
    startedAt?: number,
  ) {
    // After a failure, `compare` tries again with no starting point, and reports the cause if that fails too.
    this.ready = this.inTurn(() => this.readBaseline(startedAt)).catch(() => {});
  }

  private async readBaseline(at?: number): Promise<Baseline> {
    const { root, repositories } = await findPlace(this.cwd);
    this.root = root;
    if (repositories.length) this.baseline = await gitBaseline(root, repositories, at);
    else if (at !== undefined) this.baseline = await toolBaseline(root, at);
    else throw unknownStart(root);
    return this.baseline;
  }

  /** Without git, the baseline is made of the files that tools name. */
  get needsFiles(): boolean {
    return this.baseline?.basis === "tool-calls";
  }

  notice(files: string[], isEdit: boolean): Promise<void> {
    return this.inTurn(async () => {
      if (!this.baseline?.notice) return;
      const { root } = this.baseline;
      const paths = files.filter((file) => isInside(root, file)).map((file) => relative(root, file));
      await this.baseline.notice(paths, isEdit);
      // The last edit can be reported after the end.
      if (isEdit) this.frozen = undefined;
    });
  }

  async read(): Promise<Diff> {
    const { unseen, ...reading } = await this.inTurn(() => this.frozen ?? this.compare());
    const { root, basis } = reading;
    if (basis === "uncommitted") return { ...reading, elsewhere: [] };
    const isUnseen = (file: string) => !isInside(root, file) || isIgnored({ ignored: unseen }, relative(root, file));
    const elsewhere = [...this.authorship.own].filter(isUnseen);
    return { ...reading, files: attribute(root, reading.files, this.authorship), elsewhere };
  }

  /** The first comparison after the end is frozen, so that later edits are left out. */
  private async compare(): Promise<Reading> {
    const baseline = this.baseline ?? (await this.readBaseline());
    const { basis, root } = baseline;
    const endedAt = basis === "uncommitted" ? undefined : this.endedAt;
    const { pairs, ...rest } = await baseline.compare();
    const isLate = ({ changedAt = 0 }: Version) => Math.floor(changedAt) > (endedAt ?? Infinity);
    // A version is copied, since the baseline may be shed while the patches are worked out.
    const marked = pairs.map((pair) => ({
      ...pair,
      before: { ...pair.before },
      isUncertain: pair.isUncertain || isLate(pair.after),
    }));
    const reading = { basis, root, files: await describe(marked), ...rest };
    if (endedAt === undefined) return reading;
    this.frozen = reading;
    if (!this.needsFiles) this.baseline = undefined;
    return reading;
  }

  keptBytes(): number {
    const patches = this.frozen?.files.reduce((sum, { patch = "" }) => sum + patch.length, 0) ?? 0;
    return patches + sizeOf(this.baseline?.kept() ?? []);
  }

  /** Lets go of contents and patches. Their files can still be named. */
  shed(): void {
    for (const version of this.baseline?.kept() ?? [])
      if (version.bytes?.length) Object.assign(version, { bytes: undefined, omitted: "too-large" });
    for (const file of this.frozen?.files ?? [])
      if (file.patch) Object.assign(file, { patch: undefined, omitted: "too-large" });
  }
}

const unknownStart = (root: string) =>
  noDiff(
    `Beckon did not see this task begin, and git has no record of ${excerpt(root)}.`,
    "The next task's changes will be shown.",
  );
