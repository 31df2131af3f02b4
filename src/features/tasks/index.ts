import type { Base } from "#core/base.ts";
import type { ProjectAgentServices } from "#features/project-agents/index.ts";
import type { ProjectServices } from "#features/projects/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { TasksAcrossProjects } from "./across-projects.ts";
import { announcer } from "./announce.ts";
import { TaskAttachments } from "./attachments.ts";
import { Board } from "./board.ts";
import { TaskColumns } from "./columns.ts";
import { TaskComments } from "./comments.ts";
import { TaskDependencies } from "./dependencies.ts";
import { TaskDetails } from "./details.ts";
import { TaskEdits } from "./edits.ts";
import { TaskGraphs } from "./graph.ts";
import { TaskHistory } from "./history.ts";
import { TaskHooks } from "./hooks.ts";
import { TaskLabels } from "./labels.ts";
import { TaskLists } from "./lists.ts";
import { TaskPurge } from "./purge.ts";
import { TaskQueries } from "./queries.ts";
import { Ranks } from "./ranks.ts";
import { Readiness } from "./readiness.ts";
import { TaskRemovals } from "./removals.ts";
import { SearchIndex } from "./search-index.ts";
import { TaskSettings } from "./settings.ts";
import { TaskSummaries } from "./summaries.ts";
import { TaskTypes } from "./task-types.ts";
import { Tasks } from "./tasks.ts";
import { TaskTree } from "./tree.ts";
import { TaskWriter } from "./writer.ts";

export interface TaskServices {
  tasks: Tasks;
  taskSettings: TaskSettings;
  taskLists: TaskLists;
  taskLabels: TaskLabels;
  taskTypes: TaskTypes;
  taskColumns: TaskColumns;
  taskDependencies: TaskDependencies;
  taskGraphs: TaskGraphs;
  taskHistory: TaskHistory;
  taskHooks: TaskHooks;
  taskWriter: TaskWriter;
  taskTree: TaskTree;
  taskEdits: TaskEdits;
  taskRemovals: TaskRemovals;
  taskComments: TaskComments;
  taskAttachments: TaskAttachments;
  taskSummaries: TaskSummaries;
  taskDetails: TaskDetails;
  taskQueries: TaskQueries;
  tasksAcrossProjects: TasksAcrossProjects;
  taskBoard: Board;
}

export type TaskDeps = Base & UserServices & ProjectServices & ProjectAgentServices;

export function createTasks(deps: TaskDeps): TaskServices {
  const { db, events, lifecycle, projects, projectSettings, organizations } = deps;
  const announce = announcer(events, projects);
  const taskLists = new TaskLists(db, announce);
  const tasks = new Tasks(db, projects);
  const basics = {
    tasks,
    taskSettings: new TaskSettings(db, announce),
    taskHooks: new TaskHooks(tasks),
    taskDependencies: new TaskDependencies(db, tasks),
    taskGraphs: new TaskGraphs(db),
    taskLists,
    taskLabels: new TaskLabels(db, announce),
    taskTypes: new TaskTypes(db, events, organizations),
    taskColumns: new TaskColumns(db, taskLists),
  };
  const shared = { ...deps, ...basics, announce, ranks: new Ranks(db), searchIndex: new SearchIndex(db) };

  const taskHistory = new TaskHistory(shared);
  const taskWriter = new TaskWriter({ ...shared, taskHistory, readiness: new Readiness(db) });
  const taskTree = new TaskTree({ ...shared, taskWriter });
  const writing = { taskHistory, taskWriter, taskTree };
  const parts = {
    taskComments: new TaskComments(shared),
    taskAttachments: new TaskAttachments({ ...shared, taskHistory }),
    taskSummaries: new TaskSummaries(shared),
  };
  const all = { ...shared, ...writing, ...parts };

  projectSettings.created.add((projectId) => {
    basics.taskSettings.setUp(projectId);
    taskLists.setUp(projectId);
  });
  const purge = new TaskPurge(db, parts.taskAttachments);
  lifecycle.onStart(() => purge.start());
  lifecycle.onStop(() => purge.stop());

  return {
    ...basics,
    ...writing,
    ...parts,
    taskEdits: new TaskEdits(all),
    taskRemovals: new TaskRemovals(all),
    taskDetails: new TaskDetails(all),
    taskQueries: new TaskQueries(all),
    tasksAcrossProjects: new TasksAcrossProjects(all),
    taskBoard: new Board(all),
  };
}
