import { Listeners } from "#lib/listeners.ts";
import type { Check, TaskInput } from "./fields.ts";
import type { Task } from "./tables.ts";
import type { ProjectAccess, TaskAccess, Tasks } from "./tasks.ts";

/** A description, or a comment on a task or on one of its documents. */
export interface WrittenText extends TaskAccess {
  text: string;
  /** What it said before an edit. */
  previous: string | null;
  commentId?: string;
  documentId?: string;
}

type Preparation = (access: ProjectAccess, tasks: Task[], input: TaskInput) => Promise<void>;

/** Where later features take part in a write. Listeners run in its transaction, and refuse it by throwing. */
export class TaskHooks {
  /** The `checks` argument of a task that was just written. It comes before `saved`. */
  readonly checksGiven = new Listeners<[access: TaskAccess, checks: Check[], before: Task | undefined]>();
  /** Every write of a task's row, by any path, once all of them are made. A new task has no `before`. */
  readonly saved = new Listeners<[access: TaskAccess, before: Task | undefined]>();
  /** Before an import that would bring in a task as Done writes anything. */
  readonly importingDone = new Listeners<[ProjectAccess]>();
  /** Not for what an import brings in. */
  readonly written = new Listeners<[WrittenText]>();

  private preparation: Preparation | undefined;

  constructor(private readonly tasks: Tasks) {}

  /** For what a transaction cannot wait for, such as git: runs before a call that gives checks or asks for Done. */
  registerPreparation(preparation: Preparation): void {
    this.preparation = preparation;
  }

  /** `refs` is empty for a new task. The tasks may change meanwhile, so read them again afterwards. */
  async prepare(access: ProjectAccess, refs: string[], input: TaskInput): Promise<void> {
    if (input.checks || input.status === "Done")
      await this.preparation?.(access, this.tasks.requireAll(access.project, refs), input);
  }
}
