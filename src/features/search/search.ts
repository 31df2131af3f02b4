import type { Actor } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import type { FolderServices } from "#features/folders/index.ts";
import { seenKinds } from "#features/notes/access.ts";
import type { NoteServices } from "#features/notes/index.ts";
import { findThreads, foundText } from "#features/notes/search.ts";
import { notePath } from "#features/notes/views.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import { projectPath } from "#features/projects/projects.ts";
import type { Project } from "#features/projects/tables.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { TaskServices } from "#features/tasks/index.ts";
import type { Task } from "#features/tasks/tables.ts";
import { refOf } from "#features/tasks/tasks.ts";
import type { UserServices } from "#features/users/index.ts";
import { excerpt } from "#lib/excerpt.ts";
import type { DocumentIndex } from "./document-index.ts";
import { JobSearch } from "./jobs.ts";
import { type Finder, type Query, queryOf, type Result, type ResultKind, resultKinds } from "./results.ts";
import { RunSearch } from "./runs.ts";
import { findWorkflows } from "./workflows.ts";

export type Results = Record<ResultKind, Result[]>;

export type SearchDeps = Base &
  UserServices &
  ProjectServices &
  FolderServices &
  RunServices &
  NoteServices &
  TaskServices;

/** One search over everything that has a page. */
export class Search {
  private readonly finders: Record<ResultKind, Finder>;

  constructor(private readonly deps: SearchDeps & { documentIndex: DocumentIndex }) {
    const jobSearch = new JobSearch(deps.folders);
    const runSearch = new RunSearch({ ...deps, jobSearch });
    this.finders = {
      folders: (...call) => jobSearch.findFolders(...call),
      jobs: (...call) => jobSearch.findJobs(...call),
      workflows: (...call) => findWorkflows(deps.db, ...call),
      tasks: (...call) => this.tasks(...call),
      documents: (...call) => this.documents(...call),
      notes: (...call) => this.notes(...call),
      runs: (...call) => runSearch.find(...call),
    };
  }

  async find(actor: Actor, typed: string, limit: number): Promise<Results> {
    await this.deps.folders.ready();
    const query = queryOf(typed);
    return Object.fromEntries(
      resultKinds.map((kind) => [kind, query ? this.finders[kind](actor, query, limit) : []]),
    ) as Results;
  }

  private tasks(actor: Actor, { text, terms }: Query, limit: number): Result[] {
    const isRef = /^\w+-\d+$/.test(text);
    return this.deps.tasksAcrossProjects
      .search(actor, isRef ? text : terms, limit)
      .map(({ name, refId, status, taskPath }) => ({
        title: name,
        detail: refId,
        state: status,
        page: taskPath,
      }));
  }

  private documents(actor: Actor, { terms }: Query, limit: number): Result[] {
    const { documentIndex, projects, tasks } = this.deps;
    const seen = new Map(projects.list(actor).map((project) => [project.id, project]));
    return documentIndex.find(terms, [...seen.keys()], limit).map(({ id, name, taskId }) => {
      const task = tasks.byId(taskId) as Task;
      const project = seen.get(task.projectId) as Project;
      const detail = `${refOf(project, task)} ${task.name}`;
      return { title: name, detail, page: `${projectPath(project)}/documents/${id}` };
    });
  }

  /** The board and the prompts together, the newest threads first. */
  private notes(actor: Actor, { terms }: Query, limit: number): Result[] {
    const { db, notes, users } = this.deps;
    if (!terms) return [];
    const longest = terms.split(" ").reduce((a, b) => (b.length > a.length ? b : a));
    return seenKinds(actor)
      .flatMap((kind) => findThreads(db, actor, { kind, search: terms }, limit))
      .sort((a, b) => b.seq - a.seq)
      .slice(0, limit)
      .map((thread) => {
        const { id, body, authorId, createdAt } = notes.store.message(foundText(db, thread, terms));
        return {
          title: excerpt(body, longest),
          detail: users.nameOf(authorId),
          at: createdAt,
          page: notePath(thread, id),
        };
      });
  }
}
