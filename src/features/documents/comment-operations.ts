import { z } from "zod";
import { cursorField, nameField, wholeField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import { fitted, pageOf } from "#core/page.ts";
import { trackerTool, trackerWrite, wholeContentTool } from "#features/projects/gates.ts";
import { commentField } from "#features/tasks/fields.ts";
import type { DocumentServices } from "./index.ts";
import { type ThreadStatus, threadStatuses } from "./tables.ts";
import type { ThreadView } from "./threads.ts";

const operation = operationsOn<DocumentServices>();

export const commentOperations = [
  operation({
    name: "list_artifact_comments",
    description:
      "List a task artifact's comment threads. anchorText is what was quoted; isOrphaned says that it is gone.",
    route: "GET /api/documents/:artifactId/comments",
    effect: "read",
    ...wholeContentTool,
    input: () => ({
      artifactId: nameField(),
      status: z.enum(threadStatuses).optional(),
      cursor: cursorField(),
      whole: wholeField(),
    }),
    handler(
      { artifactId, status, cursor, whole },
      context,
    ): { threads: ThreadView[]; cursor: string | null } {
      const { document } = context.documents.require(context.actor, artifactId, "viewer");
      // An agent resolves a page's threads before it asks for the next, so the cursor's own may have left the list.
      const later = context.documentThreads
        .list(document.id, status)
        .filter(({ commentId }) => commentId > (cursor ?? ""));
      const page = pageOf(later, later.length, ({ commentId }) => commentId);
      return { threads: fitted(page.items, context.isTool && !whole), cursor: page.cursor };
    },
  }),
  operation({
    name: "create_artifact_comment",
    description:
      "Comment on a snippet of a markdown task artifact. anchorText has to be in its source exactly.",
    route: "POST /api/documents/:artifactId/comments",
    effect: "create",
    ...trackerTool,
    input: () => ({
      artifactId: nameField(),
      content: commentField(),
      anchorText: z.string().max(10_000).regex(/\S/, "must not be blank"),
      occurrence: z.int().min(1).default(1),
      offset: z.int().min(0).optional().describe("Take the occurrence nearest to this character"),
    }),
    handler: (
      { artifactId, content, ...quote },
      { actor, documents, documentThreads },
    ): { commentId: string } => ({
      commentId: documentThreads.start(documents.require(actor, artifactId, "member"), content, quote),
    }),
  }),
  operation({
    name: "reply_to_artifact_comment",
    description: "Reply to a root artifact comment. A reply takes no replies.",
    route: "POST /api/document-comments/:commentId/replies",
    effect: "create",
    ...trackerTool,
    input: () => ({ commentId: nameField(), content: commentField() }),
    handler: ({ commentId, content }, { actor, documentThreads }): { commentId: string } => ({
      commentId: documentThreads.reply(actor, commentId, content),
    }),
  }),
  operation({
    name: "set_artifact_comment_status",
    description: "Resolve or reopen root artifact comments, all or none.",
    route: "POST /api/document-comments/status",
    effect: "write",
    ...trackerTool,
    audit: ["commentIds", "status"],
    input: () => ({ commentIds: z.array(nameField()).min(1).max(100), status: z.enum(threadStatuses) }),
    handler(
      { commentIds, status },
      { actor, documentThreads },
    ): { commentIds: string[]; status: ThreadStatus } {
      documentThreads.setStatus(actor, commentIds, status);
      return { commentIds, status };
    },
  }),
  operation({
    name: "update_document_comment",
    description: "Edit a comment or reply of yours.",
    route: "PATCH /api/document-comments/:commentId",
    effect: "write",
    ...trackerWrite,
    input: () => ({ commentId: nameField(), content: commentField() }),
    handler: ({ commentId, content }, { actor, documentThreads }): void =>
      documentThreads.update(actor, commentId, content),
  }),
  operation({
    name: "delete_document_comment",
    description: "Delete a comment with its replies. Other people's take the project's admin role.",
    route: "DELETE /api/document-comments/:commentId",
    effect: "destructive",
    ...trackerWrite,
    input: () => ({ commentId: nameField() }),
    handler: ({ commentId }, { actor, documentThreads }): void => documentThreads.delete(actor, commentId),
  }),
] as const;
