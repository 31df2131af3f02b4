import type { Config } from "#config/config.ts";
import type { Project } from "#features/projects/tables.ts";
import type { Users } from "#features/users/users.ts";
import type { AttachmentView, TaskAttachments } from "./attachments.ts";
import type { CommentView, TaskComments } from "./comments.ts";
import type { TaskDependencies, TaskDependencyViews } from "./dependencies.ts";
import type { TaskSummaries, TaskSummary } from "./summaries.ts";
import type { ExternalLink, Task } from "./tables.ts";
import { refOf, type TaskAccess, type TaskBrief, type Tasks, taskPath } from "./tasks.ts";

export interface TaskAddress {
  taskId: string;
  refId: string;
  taskPath: string;
  taskUrl: string;
}

export interface DocumentSummary {
  artifactId: string;
  taskId: string;
  name: string;
  contentType: "markdown" | "html";
  version: number;
  /** In characters. */
  size: number;
  runId: string | null;
  openComments: number;
  createdBy: string;
  createdAt: string;
  updatedAt: string;
}

export interface TaskDetail extends TaskSummary, TaskAddress, TaskDependencyViews {
  projectId: string;
  description: string | null;
  parent: TaskBrief | null;
  createdBy: string;
  createdAt: string;
  closedAt: string | null;
  externalLinks: ExternalLink[];
  artifacts: DocumentSummary[];
  attachments: AttachmentView[];
  subtasks: TaskSummary[];
  comments: CommentView[];
  /** Present when there are earlier comments than these. */
  commentsCursor?: string;
}

type Part = (access: TaskAccess) => Partial<TaskDetail> | Promise<Partial<TaskDetail>>;

interface Deps {
  config: Config;
  users: Users;
  tasks: Tasks;
  taskDependencies: TaskDependencies;
  taskSummaries: TaskSummaries;
  taskComments: TaskComments;
  taskAttachments: TaskAttachments;
}

/** A task with all that hangs on it. */
export class TaskDetails {
  private documentsOf: (task: Task) => DocumentSummary[] = () => [];
  private readonly parts: Part[] = [];

  constructor(private readonly deps: Deps) {}

  registerDocuments(documentsOf: (task: Task) => DocumentSummary[]): void {
    this.documentsOf = documentsOf;
  }

  /** Adds fields, which a later feature declares by augmenting `TaskDetail`. */
  register(part: Part): void {
    this.parts.push(part);
  }

  address(project: Project, task: Task): TaskAddress {
    const path = taskPath(project, task);
    return {
      taskId: task.id,
      refId: refOf(project, task),
      taskPath: path,
      taskUrl: this.deps.config.url + path,
    };
  }

  async of(access: TaskAccess): Promise<TaskDetail> {
    return Object.assign(
      this.own(access.project, access.task),
      ...(await Promise.all(this.parts.map((part) => part(access)))),
    );
  }

  /** Without the fields of later features. */
  own(project: Project, task: Task): TaskDetail {
    const { users, tasks, taskDependencies, taskSummaries, taskComments, taskAttachments } = this.deps;
    const { comments, cursor } = taskComments.page(task);
    const summary = taskSummaries.one(project, task);
    return {
      ...summary,
      ...this.address(project, task),
      projectId: project.id,
      description: task.description,
      parent: (task.parentId && tasks.brief(task.parentId)) || null,
      ...taskDependencies.views(project, task, summary.isBlocked ?? false),
      createdBy: users.nameOf(task.createdBy),
      createdAt: task.createdAt,
      closedAt: task.closedAt,
      externalLinks: task.links,
      artifacts: this.documentsOf(task),
      attachments: taskAttachments.list(task),
      subtasks: taskSummaries.subtasks(project, task),
      comments,
      commentsCursor: cursor ?? undefined,
    };
  }
}
