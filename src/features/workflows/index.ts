import type { Base } from "#core/base.ts";
import type { ApprovalServices } from "#features/approvals/index.ts";
import type { AuthServices } from "#features/auth/index.ts";
import type { ClaudeServices } from "#features/claude/index.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { ThreadServices } from "#features/threads/index.ts";
import type { UserServices } from "#features/users/index.ts";
import { WorkflowEditor } from "./editor.ts";
import { Engine } from "./engine.ts";
import { claudeKind } from "./kinds/claude.ts";
import { jobKind } from "./kinds/job.ts";
import type { StepKinds } from "./kinds/kind.ts";
import { nestedKind } from "./kinds/nested.ts";
import { threadKind } from "./kinds/thread.ts";
import { WorkflowLauncher } from "./launcher.ts";
import { StepRights } from "./rights.ts";
import { RunStore } from "./run-store.ts";
import { RunViews } from "./run-views.ts";
import { WorkflowStore } from "./store.ts";
import { Summaries } from "./summaries.ts";
import { WorkflowViews } from "./views.ts";

export interface WorkflowServices {
  workflows: WorkflowStore;
  workflowEditor: WorkflowEditor;
  workflowViews: WorkflowViews;
  workflowRuns: WorkflowLauncher;
  workflowRunViews: RunViews;
  workflowSummaries: Summaries;
}

type Deps = Base &
  UserServices &
  AuthServices &
  FolderServices &
  RunServices &
  ApprovalServices &
  ClaudeServices &
  ThreadServices;

export function createWorkflows(deps: Deps): WorkflowServices {
  const store = new WorkflowStore(deps.db);
  const runStore = new RunStore(deps);
  const claude = claudeKind(deps);
  const kinds: StepKinds = {
    job: jobKind({ ...deps, runStore }),
    workflow: nestedKind({ store, runStore, engine: () => engine, kinds: () => kinds }),
    prompt: claude,
    summary: claude,
    thread: threadKind(deps),
  };
  const rights = new StepRights({ ...deps, kinds });
  const parts = { ...deps, store, runStore, kinds, rights };
  const engine = new Engine(parts);
  const summaries = new Summaries(parts);
  const runViews = new RunViews({ ...parts, summaries });
  const launcher = new WorkflowLauncher({ ...parts, engine });

  deps.runs.onEnd(({ id, origin }) => origin?.kind === "workflow" && engine.noteEnd(id));
  deps.threadSteps.turnEnded.add((threadId) => engine.noteEnd(threadId));
  deps.lifecycle.onStart(() => engine.resume());
  deps.lifecycle.onStop(() => engine.close());

  return {
    workflows: store,
    workflowEditor: new WorkflowEditor(parts),
    workflowViews: new WorkflowViews({ ...parts, runViews, launcher }),
    workflowRuns: launcher,
    workflowRunViews: runViews,
    workflowSummaries: summaries,
  };
}
