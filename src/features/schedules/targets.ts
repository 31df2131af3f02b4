import { and, type Column, eq, isNotNull, or, type SQL, sql } from "drizzle-orm";
import { text } from "drizzle-orm/sqlite-core";
import { z } from "zod";
import { type Actor, can, isAdmin, requirePermission } from "#core/actor.ts";
import { fail, forbidden, invalid } from "#core/errors.ts";
import { nameField } from "#core/fields.ts";
import { inSeenFolder, seesFolder } from "#core/folder-scope.ts";
import type { Delegation } from "#features/auth/authenticator.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { JobRequest } from "#features/folders/types.ts";
import type { RunServices } from "#features/runs/index.ts";
import { argsField } from "#features/runs/operations/runs.ts";
import type { Origin, RunState } from "#features/runs/types.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { longestText } from "#features/workflows/steps.ts";
import { workflows } from "#features/workflows/tables.ts";
import { inSeenWorkflow, seesWorkflow } from "#features/workflows/visibility.ts";
import { Listeners } from "#lib/listeners.ts";
import { shorten } from "#lib/shorten.ts";

/** A job and its real directory, or else a workflow and its input. */
export interface Target {
  job: JobRequest | null;
  path: string | null;
  workflowId: string | null;
  input: string | null;
}

export type Edited = Target & { editor: Delegation };

export const originOf = (kind: "schedule" | "trigger", { id }: { id: string }): Origin => ({
  kind,
  id,
  page: `/${kind}s/${id}`,
});

export const targetColumns = () => ({
  job: text({ mode: "json" }).$type<JobRequest>(),
  path: text(),
  workflowId: text(),
  input: text(),
  editor: text({ mode: "json" }).$type<Delegation>().notNull(),
});

export const targetFields = () => ({
  folder: nameField().optional(),
  dir: z.string().max(1000).nullish(),
  job: nameField().optional(),
  args: argsField().optional(),
  workflow: nameField().optional().describe("ID or name, in place of folder and job"),
  input: z.string().max(longestText).nullish().describe("The workflow's input"),
});

export interface TargetFields {
  folder?: string;
  dir?: string | null;
  job?: string;
  args?: readonly string[];
  workflow?: string;
  input?: string | null;
}

export const targetFilterFields = () => ({
  folder: nameField().optional(),
  dir: z.string().max(1000).optional(),
  workflow: nameField().optional(),
});

export type TargetFilter = Pick<TargetFields, "folder" | "dir" | "workflow">;

export interface TargetView extends TargetFields {
  /** The job as `folder/job`, or the workflow's name. */
  name: string;
  workflowId?: string;
  /** Who last edited it, and so who it runs as. */
  user: string;
}

export interface Started {
  runId: string | null;
  runKind: "job" | "workflow" | null;
}

type Deps = UserServices & AuthServices & FolderServices & RunServices & WorkflowServices;

const listedText = 200;

/** What a schedule or a trigger starts while nobody is there, with the rights of whoever last edited it. */
export class Targets {
  /** Fires inside the transaction that gives up on a start which someone has to look into. */
  readonly failedToStart = new Listeners<[target: Edited, origin: Origin, reason: string]>();

  constructor(private readonly deps: Deps) {}

  /** Throws unless the actor may run it, hours aside. `before` fills in what the fields leave out. */
  accept(actor: Actor, fields: TargetFields, before?: Target): Target {
    const { runs, runAccess, workflowRuns } = this.deps;
    const switches = (before?.job ? fields.workflow : fields.job) !== undefined;
    const kept = before && !switches ? fieldsOf(before) : {};
    const { folder, dir, job, args, workflow, input } = { ...kept, ...fields };
    if (workflow !== undefined) {
      if (folder || dir || job || args?.length)
        throw invalid("give a folder and a job, or a workflow, not both");
      const { workflowId } = workflowRuns.check(actor, workflow);
      return { job: null, path: null, workflowId, input: input || null };
    }
    if (!folder || !job) throw invalid("give a folder and a job, or a workflow");
    if (input) throw invalid("input is for a workflow; a job takes args");
    if (job !== "@script" && job !== "@ssh" && runAccess.builtIns.has(job))
      throw invalid(`${job} cannot be scheduled or triggered`);
    const request = { folder, dir: dir || null, job, args: args ?? [] };
    return { job: request, path: runs.resolve(actor, request).path, workflowId: null, input: null };
  }

  /** Changing or deleting someone else's takes the right to run what it runs. */
  requireControl(actor: Actor, row: Edited): void {
    if (!isAdmin(actor) && actor.userId !== row.editor.userId) this.accept(actor, {}, row);
  }

  /** The last editor with their rights as of now. */
  editorOf({ editor }: Edited, { kind, id }: Origin): Actor {
    const { auth, users } = this.deps;
    const actor =
      auth.actorFor(editor, `${kind} ${id}`) ??
      fail(
        forbidden(`${users.nameOf(editor.userId)}, who last edited it, ${users.whyAbsent(editor.userId)}`),
      );
    requirePermission(actor, "schedule/edit");
    return actor;
  }

  start(actor: Actor, { job, workflowId, input }: Target, origin: Origin): Started {
    const { runs, workflowRuns } = this.deps;
    return job
      ? { runKind: "job", runId: runs.start(actor, job, { origin }).id }
      : { runKind: "workflow", runId: workflowRuns.start(actor, String(workflowId), input, origin) };
  }

  /** Null when nothing ran, or retention has removed the run. */
  stateOf({ runId, runKind }: Started): RunState | null {
    const { runs, workflowRuns } = this.deps;
    return (runId === null ? null : (runKind === "job" ? runs : workflowRuns).byId(runId)?.state) ?? null;
  }

  /** The real directories that it works in. */
  pathsOf({ path, workflowId }: Target): string[] {
    return path === null ? (this.deps.workflows.byId(String(workflowId))?.paths ?? []) : [path];
  }

  sees(actor: Actor, target: Target): boolean {
    if (!can(actor, "schedule/view")) return false;
    return target.path === null ? seesWorkflow(actor, this.pathsOf(target)) : seesFolder(actor, target.path);
  }

  /** `sees` and a caller's filter, as a condition on a table of targets. */
  matching(
    actor: Actor,
    { path, workflowId }: Record<"path" | "workflowId", Column>,
    { folder, dir, workflow }: TargetFilter,
  ): SQL | undefined {
    const seenWorkflow = and(eq(workflows.id, workflowId), inSeenWorkflow(actor, workflows.paths));
    return and(
      or(
        and(isNotNull(path), inSeenFolder(actor, path)),
        sql`EXISTS (SELECT 1 FROM ${workflows} WHERE ${seenWorkflow})`,
      ),
      folder ? eq(path, this.deps.folders.place(actor, { folder, dir }).path) : undefined,
      workflow ? eq(workflowId, this.deps.workflows.require(actor, workflow).id) : undefined,
    );
  }

  view({ job, workflowId, input, editor }: Edited): TargetView {
    const workflow = workflowId === null ? undefined : this.deps.workflows.byId(workflowId);
    return {
      name: workflow?.name ?? [job?.folder, job?.dir, job?.job].filter(Boolean).join("/"),
      ...job,
      ...(workflow && { workflow: workflow.name, workflowId: workflow.id, input }),
      user: this.deps.users.nameOf(editor.userId),
    };
  }
}

function fieldsOf({ job, workflowId, input }: Target): TargetFields {
  return job ?? { workflow: String(workflowId), input };
}

/** For a list, which carries no long texts. */
export function abridge<Row extends Target>(row: Row): Row {
  const { job, input } = row;
  const args = job?.args?.map((arg) => shorten(arg, listedText));
  return { ...row, job: job && { ...job, args }, input: input && shorten(input, listedText) };
}
