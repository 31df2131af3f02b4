import { eq, sql } from "drizzle-orm";
import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { fail, forbidden, notFound, refusalOf } from "#core/errors.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { FolderSettingServices } from "#features/folder-settings/index.ts";
import {
  changeReporting,
  type Reporting,
  type ReportingChanges,
} from "#features/folder-settings/reporting.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { reaches } from "#features/projects/roles.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { ProjectAccess, TaskAccess } from "#features/tasks/tasks.ts";
import type { UserServices } from "#features/users/index.ts";
import { ownsWorkflow } from "#features/workflows/editor.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import { seesWorkflow } from "#features/workflows/visibility.ts";
import { once } from "#lib/once.ts";
import type { Source } from "./news.ts";
import { workflowReporting } from "./tables.ts";

type Deps = Base &
  UserServices &
  AuthServices &
  ProjectServices &
  ProjectAgentServices &
  FolderSettingServices &
  TaskServices &
  WorkflowServices;

/** Which project a job or a workflow reports to, and with whose rights. */
export class ReportingSettings {
  private readonly ofWorkflow = once(() =>
    this.deps.db
      .select()
      .from(workflowReporting)
      .where(eq(workflowReporting.workflowId, sql.placeholder("workflowId")))
      .prepare(),
  );

  constructor(private readonly deps: Deps) {}

  of(source: Source): Reporting | undefined {
    return "workflowId" in source
      ? this.ofWorkflow().get(source)?.reporting
      : this.deps.folderSettings.reportingOf(source);
  }

  /** Returns the workflow's ID. */
  setForWorkflow(actor: Actor, workflow: string, changes: ReportingChanges): string {
    const { db, events, users, workflows } = this.deps;
    const row = workflows.require(actor, workflow);
    if (!ownsWorkflow(actor, row))
      throw forbidden(`only ${users.nameOf(row.ownerId)} or an admin can say where "${row.name}" reports`);
    const workflowId = row.id;
    const reporting = changeReporting(this.deps, actor, this.of({ workflowId }), changes);
    db.atomically(() => {
      db.delete(workflowReporting).where(eq(workflowReporting.workflowId, workflowId)).run();
      if (reporting) db.insert(workflowReporting).values({ workflowId, reporting }).run();
      events.publish({ topic: "workflows", id: workflowId }, (viewer) => seesWorkflow(viewer, row.paths));
    });
    return workflowId;
  }

  /** The reporter in the project, with their rights as of now. Throws why they can report no more. */
  access({ projectId, reporter }: Pick<Reporting, "projectId" | "reporter">, source?: Source): ProjectAccess {
    const { auth, users, projects } = this.deps;
    const project = projects.byId(projectId) ?? fail(notFound("the project has been deleted"));
    const who = `${users.nameOf(reporter.userId)}, who set this up,`;
    const actor = auth.actorFor(reporter, "failure report") ?? fail(forbidden(`${who} no longer exists`));
    if (!reaches(projects.roleOf(actor, projectId), "member"))
      throw forbidden(`${who} is no longer a member of the project`);
    if (source && !this.sees(actor, source)) throw forbidden(`${who} does not see what fails`);
    return { actor, project };
  }

  /** Undefined when the task is gone, or the reporter can write in it no more. */
  onTask(reporting: Pick<Reporting, "projectId" | "reporter">, taskId: string): TaskAccess | undefined {
    const task = this.deps.tasks.byId(taskId);
    if (task?.state !== "active" || refusalOf(() => this.access(reporting))) return undefined;
    return { ...this.access(reporting), task };
  }

  private sees(actor: Actor, source: Source): boolean {
    if (!("workflowId" in source)) return seesFolder(actor, source.path);
    const workflow = this.deps.workflows.byId(source.workflowId);
    return workflow !== undefined && seesWorkflow(actor, workflow.paths);
  }
}
