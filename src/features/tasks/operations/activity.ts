import { z } from "zod";
import { cursorField, limitField, nameField } from "#core/fields.ts";
import { titleField } from "#features/projects/fields.ts";
import { trackerRead, trackerTool, trackerWrite } from "#features/projects/gates.ts";
import type { AttachmentView } from "../attachments.ts";
import type { CommentView } from "../comments.ts";
import { commentField, taskField } from "../fields.ts";
import type { HistoryEntry } from "../history.ts";
import { operation } from "./operation.ts";

export const activityOperations = [
  operation({
    name: "create_task_comment",
    description: "Comment on a task.",
    route: "POST /api/tasks/:taskId/comments",
    effect: "create",
    ...trackerTool,
    input: () => ({ taskId: taskField(), content: commentField() }),
    handler: ({ taskId, content }, context): { commentId: string } => ({
      commentId: context.taskComments.create(context.tasks.requireNear(context, taskId, "member"), content),
    }),
  }),
  operation({
    name: "list_task_comments",
    description: "A task's latest 50 comments, oldest first. The cursor leads to earlier ones.",
    route: "GET /api/tasks/:taskId/comments",
    ...trackerRead,
    input: () => ({ taskId: taskField(), cursor: cursorField() }),
    handler: (
      { taskId, cursor },
      { actor, tasks, taskComments },
    ): { comments: CommentView[]; cursor: string | null } =>
      taskComments.page(tasks.require(actor, taskId, "viewer").task, cursor),
  }),
  operation({
    name: "update_task_comment",
    description: "Edit a comment of yours.",
    route: "PATCH /api/task-comments/:commentId",
    effect: "write",
    ...trackerWrite,
    input: () => ({ commentId: nameField(), content: commentField() }),
    handler: ({ commentId, content }, { actor, taskComments }): CommentView =>
      taskComments.update(actor, commentId, content),
  }),
  operation({
    name: "delete_task_comment",
    description: "Delete a comment of yours, or as the project's admin anyone's.",
    route: "DELETE /api/task-comments/:commentId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ commentId: nameField() }),
    handler: ({ commentId }, { actor, taskComments }): void => taskComments.delete(actor, commentId),
  }),
  operation({
    name: "list_task_history",
    description: "Who changed what in a task, latest first. Long values are cut.",
    route: "GET /api/tasks/:taskId/history",
    ...trackerRead,
    input: () => ({ taskId: taskField(), limit: limitField(50, 200), cursor: cursorField() }),
    handler(
      { taskId, limit, cursor },
      { actor, tasks, taskHistory },
    ): { entries: HistoryEntry[]; cursor: string | null } {
      const page = taskHistory.page(tasks.require(actor, taskId, "viewer"), limit, cursor);
      return { entries: page.items, cursor: page.cursor };
    },
  }),
  operation({
    name: "get_task_history_entry",
    description: "One change with its whole values, such as an earlier description.",
    route: "GET /api/tasks/:taskId/history/:id",
    ...trackerRead,
    input: () => ({ taskId: taskField(), id: z.int() }),
    handler: ({ taskId, id }, { actor, tasks, taskHistory }): HistoryEntry =>
      taskHistory.entry(tasks.require(actor, taskId, "viewer"), id),
  }),
  operation({
    name: "create_task_attachment",
    description: "Attach the request's body, up to 100 MiB, to a task as a file.",
    route: "POST /api/tasks/:taskId/attachments",
    effect: "create",
    ...trackerWrite,
    upload: true,
    audit: ["name"],
    input: () => ({
      taskId: taskField(),
      name: titleField(255).regex(/^[^/\\\p{Cc}]+$/u, "must be a file's name, not a path"),
    }),
    handler: ({ taskId, name }, { actor, request, taskAttachments }): Promise<AttachmentView> =>
      taskAttachments.add(actor, taskId, name, request),
  }),
  operation({
    name: "download_task_attachment",
    description: "The bytes of an attachment.",
    route: "GET /api/attachments/:attachmentId",
    ...trackerRead,
    input: () => ({ attachmentId: nameField(), inline: z.boolean().default(false) }),
    handler: ({ attachmentId, inline }, { actor, taskAttachments }): Response =>
      taskAttachments.download(actor, attachmentId, inline),
  }),
  operation({
    name: "delete_task_attachment",
    description: "Remove an attachment for good.",
    route: "DELETE /api/attachments/:attachmentId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ attachmentId: nameField() }),
    handler: ({ attachmentId }, { actor, taskAttachments }): void =>
      taskAttachments.delete(actor, attachmentId),
  }),
] as const;
