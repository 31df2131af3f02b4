import type { ApprovalServices } from "#features/approvals/index.ts";
import type { FailureReportServices } from "#features/failure-reports/index.ts";
import { workflowSubject } from "#features/failure-reports/outcomes.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { UserServices } from "#features/users/index.ts";
import type { WorkflowServices } from "#features/workflows/index.ts";
import type { DismissibleName, DismissibleSection, Section, SectionName } from "./items.ts";
import { Mentions } from "./mentions.ts";
import { WaitingApprovals } from "./sections/approvals.ts";
import { Failures } from "./sections/failures.ts";
import { WaitingMentions } from "./sections/mentions.ts";
import { OwnedTasks } from "./sections/tasks.ts";
import { WaitingThreads } from "./sections/threads.ts";
import { type TextDeps, Texts } from "./texts.ts";

export interface InboxServices {
  mentions: Mentions;
  inbox: Record<SectionName, Section> & Record<DismissibleName, DismissibleSection>;
}

type Deps = TextDeps &
  UserServices &
  RunServices &
  ApprovalServices &
  FailureReportServices &
  WorkflowServices;

export function createInbox(services: Deps): InboxServices {
  const { notes, taskHooks, outcomes, workflowEditor } = services;
  const deps = { ...services, texts: new Texts(services) };
  const mentions = new Mentions(deps);

  notes.store.written.add(({ id, authorId, body }, previous) =>
    mentions.record({ kind: "noteId", id, authorId, content: body, previous }),
  );
  notes.stated.add((actor, thread) => mentions.answer(actor.userId, thread.id));
  taskHooks.written.add(({ actor, task, commentId, documentId, text, previous }) => {
    const kind = documentId ? "documentCommentId" : commentId ? "taskCommentId" : "taskId";
    mentions.record({ kind, id: commentId ?? task.id, authorId: actor.userId, content: text, previous });
  });

  const inbox = {
    approvals: new WaitingApprovals(deps),
    threads: new WaitingThreads(deps),
    mentions: new WaitingMentions(deps),
    failures: new Failures(deps),
    tasks: new OwnedTasks(deps),
  };
  outcomes.listen((outcome) => inbox.failures.record(outcome));
  workflowEditor.deleting.add(({ id }) => inbox.failures.forget(workflowSubject(id)));
  return { mentions, inbox };
}
