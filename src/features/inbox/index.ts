import type { UserServices } from "#features/users/index.ts";
import { Mentions } from "./mentions.ts";
import { type TextDeps, Texts } from "./texts.ts";

export interface InboxServices {
  mentions: Mentions;
}

export function createInbox(services: TextDeps & UserServices): InboxServices {
  const { notes, taskHooks } = services;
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

  return { mentions };
}
