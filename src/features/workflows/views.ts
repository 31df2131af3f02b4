import { type Actor, can } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { pageOf } from "#core/page.ts";
import type { UserServices } from "#features/users/index.ts";
import { shorten } from "#lib/shorten.ts";
import { ownsWorkflow } from "./editor.ts";
import { labelOf, type StepKinds } from "./kinds/kind.ts";
import type { WorkflowLauncher } from "./launcher.ts";
import { resolveNeeds } from "./order.ts";
import type { RunStore } from "./run-store.ts";
import type { RunOutline, RunViews, WorkflowRun } from "./run-views.ts";
import type { Step } from "./steps.ts";
import type { WorkflowStore } from "./store.ts";
import type { WorkflowRow, WorkflowRunRow } from "./tables.ts";
import { seesRun } from "./visibility.ts";

export interface Workflow<LastRun = WorkflowRun> {
  id: string;
  name: string;
  description: string;
  /** In the form that `update_workflow` takes. A list cuts long texts short. */
  steps: Step[];
  sidebar: boolean;
  owner: string;
  editedBy: string;
  canEdit: boolean;
  updatedAt: string;
  url: string;
  lastRun: LastRun | null;
}

export interface Outline extends Workflow<RunOutline> {
  /** For each step, a few words and the positions, from 0, of the steps that it waits for. */
  graph: Array<{ name: string; after: number[] }>;
  /** Why the caller cannot run it, hours aside. */
  refusal: string | null;
}

export interface WorkflowList {
  workflows: Array<Workflow<RunOutline>>;
  cursor: string | null;
}

interface Deps extends Base, UserServices {
  store: WorkflowStore;
  runStore: RunStore;
  runViews: RunViews;
  launcher: WorkflowLauncher;
  kinds: StepKinds;
}

const listedText = 200;

/** Saved workflows as callers see them. */
export class WorkflowViews {
  constructor(private readonly deps: Deps) {}

  view(actor: Actor, row: WorkflowRow): Workflow {
    return this.withLastRun(actor, row, (run) => this.deps.runViews.view(run));
  }

  async outline(actor: Actor, row: WorkflowRow): Promise<Outline> {
    const { runViews, launcher, kinds } = this.deps;
    const workflow = this.withLastRun(actor, row, (run) => runViews.outline(run));
    const needs = resolveNeeds(row.steps);
    const graph = workflow.steps.map((step, position) => ({
      name: labelOf(kinds, step),
      after: needs[position] ?? [],
    }));
    return { ...workflow, graph, refusal: await launcher.refusal(actor, row.id) };
  }

  list(
    actor: Actor,
    { limit, cursor, sidebar }: { limit: number; cursor?: string | null; sidebar?: boolean },
  ): WorkflowList {
    const { store, runViews } = this.deps;
    const show = (row: WorkflowRow): Workflow<RunOutline> => {
      const workflow = this.withLastRun(actor, row, (run) => runViews.outline(run));
      return {
        ...workflow,
        description: shorten(row.description, listedText),
        steps: workflow.steps.map(abridge),
      };
    };
    const rows = store.list(actor, limit + 1, cursor, sidebar);
    const page = pageOf(rows.values().map(show), limit, ({ name }) => name);
    return { workflows: page.items, cursor: page.cursor };
  }

  private withLastRun<LastRun>(
    actor: Actor,
    row: WorkflowRow,
    show: (run: WorkflowRunRow) => LastRun,
  ): Workflow<LastRun> {
    const { config, users, store, runStore } = this.deps;
    const { id, name, description, sidebar, updatedAt } = row;
    const last = runStore.firstLive(id) ?? runStore.latest(id);
    return {
      id,
      name,
      description,
      steps: row.steps.map((step) =>
        step.kind === "workflow"
          ? { ...step, workflow: store.byId(step.workflow)?.name ?? step.workflow }
          : step,
      ),
      sidebar,
      owner: users.nameOf(row.ownerId),
      editedBy: users.nameOf(row.editor.userId),
      canEdit: can(actor, "workflow/edit") && ownsWorkflow(actor, row),
      updatedAt,
      url: `${config.url}/workflows/${id}`,
      lastRun: last && seesRun(actor, last) ? show(last) : null,
    };
  }
}

function abridge(step: Step): Step {
  const cut = (text: string): string => shorten(text, listedText);
  switch (step.kind) {
    case "job":
      return step.args ? { ...step, args: step.args.map(cut) } : step;
    case "prompt":
      return { ...step, prompt: cut(step.prompt) };
    case "thread":
      return { ...step, content: cut(step.content) };
    default:
      return step;
  }
}
