import { type Actor, can, requirePermission } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { conflict, forbidden, invalid, notFound } from "#core/errors.ts";
import { pageOf } from "#core/page.ts";
import type { UserServices } from "#features/users/index.ts";
import type { User } from "#features/users/tables.ts";
import { Listeners } from "#lib/listeners.ts";
import { now } from "#lib/time.ts";
import { isRun, requireMayReply, requireMaySetState, seesThread } from "./access.ts";
import { namedUsers } from "./mentions.ts";
import { findThreads, type ThreadFilter } from "./search.ts";
import { type Found, NoteStore } from "./store.ts";
import type { NoteState, Thread } from "./tables.ts";
import { type Note, NoteViews } from "./views.ts";

/** The user that exists from the start, and signs the answers to prompts. */
export const claudeUserId = "0000000000000000000000C1AD";

/** A text that names users on the board, or that a person added to a prompt's thread. */
export interface Asking extends Found {
  actor: Actor;
  named: readonly User[];
}

export interface Comment {
  body?: string;
  state?: Exclude<NoteState, "open">;
}

export interface Commented extends Note {
  replyId?: string;
}

export interface NotePage {
  notes: Note[];
  cursor: string | null;
}

/** The board and the threads of prompts: who may write what, and what a text does to its thread. */
export class Notes {
  /** Fires inside the transaction that saves the text, which a listener may refuse by throwing. */
  readonly asked = new Listeners<[Asking]>();
  /** Fires inside the transaction in which a user sets a note's state. */
  readonly stated = new Listeners<[Actor, Thread]>();
  /** Fires inside the transaction in which a run's token replies. */
  readonly runReplied = new Listeners<[runId: string, body: string]>();
  /** Fires inside the transaction that deletes a thread, before it goes. */
  readonly removed = new Listeners<[Thread]>();
  /** Hides a run's secrets in what its token writes. The feature that mints such tokens sets it. */
  maskRunText = (_runId: string, text: string): string => text;
  readonly store: NoteStore;
  readonly views: NoteViews;

  constructor(private readonly deps: Base & UserServices) {
    this.store = new NoteStore(deps.db);
    this.views = new NoteViews(this.store, deps.users, deps.config.url);
  }

  list(actor: Actor, filter: ThreadFilter, limit: number): NotePage {
    return this.page(findThreads(this.deps.db, actor, filter, limit + 1), limit);
  }

  page(threads: Thread[], limit: number): NotePage {
    const seqOf = (note: Note): string => String(threads.find(({ id }) => id === note.id)?.seq);
    const { items, cursor } = pageOf(
      threads.values().map((thread) => this.views.brief(thread)),
      limit,
      seqOf,
    );
    return { notes: items, cursor };
  }

  /** By the ID of a note or of any of its replies. */
  find(actor: Actor, id: string): Found {
    const found = this.store.find(id);
    if (found && seesThread(actor, found.thread)) return found;
    // Said of every ID alike, so that it tells nothing about this one.
    requirePermission(actor, "note/view");
    throw notFound(`there is no note ${id}`);
  }

  post(actor: Actor, text: string): Note {
    const runId = actor.errand?.runId;
    const body = runId ? this.maskRunText(runId, text) : text;
    return this.deps.db.atomically(() => {
      const named = this.named(actor, body);
      const draft = { authorId: actor.userId, body, named: named.map(({ id }) => id) };
      const found = this.store.startThread(draft, { kind: "board", path: null });
      this.open({ ...found, actor, named });
      return this.views.brief(this.store.thread(found.thread.seq), found.message);
    });
  }

  comment(actor: Actor, id: string, { body, state }: Comment): Commented {
    if (!body && !state) throw invalid("give a body, a state or both");
    return this.deps.db.atomically(() => {
      const { thread, message } = isRun(actor)
        ? this.commentAsRun(actor, id, body)
        : this.commentAsUser(actor, id, { body, state });
      return { ...this.views.brief(this.store.thread(thread.seq)), ...(body && { replyId: message.id }) };
    });
  }

  edit(actor: Actor, id: string, body: string): Note {
    return this.deps.db.atomically(() => {
      const { thread, message: before } = this.find(actor, id);
      if (thread.kind === "prompt") throw conflict("Claude has read this prompt; reply to correct it");
      if (before.authorId !== actor.userId) throw forbidden("only its author edits a note");
      requireMayReply(actor, thread, this.store.asks(thread).has(actor.userId));

      const named = this.named(actor, body);
      const message = this.store.updateMessage(before, {
        body,
        named: named.map(({ id }) => id),
        editedAt: now(),
      });
      this.open({ thread, message, actor, named: named.filter((user) => !before.named.includes(user.id)) });
      return this.views.whole(this.store.thread(thread.seq));
    });
  }

  /** A note goes with its replies. Authors remove their own words; anyone else's take the permission. */
  remove(actor: Actor, id: string): void {
    this.deps.db.atomically(() => {
      const { thread, message } = this.find(actor, id);
      const isWhole = message.seq === thread.seq;
      const lost = isWhole ? this.store.messages(thread) : [message];
      const isOwn = thread.kind === "board" && lost.every(({ authorId }) => authorId === actor.userId);
      if (!isOwn || !can(actor, "note/edit"))
        requirePermission(actor, thread.kind === "board" ? "note/delete" : "prompt/delete");
      if (isWhole) {
        this.removed.emit(thread);
        this.store.removeThread(thread);
        this.announce(thread);
      } else {
        this.store.removeReply(message);
        this.update(thread, {});
      }
    });
  }

  /** Changes a thread with no check of rights, and tells the pages that show it. */
  update(thread: Thread, changes: Partial<Thread>): Thread {
    this.announce(thread);
    return this.store.updateThread(thread, changes);
  }

  private commentAsUser(actor: Actor, id: string, { body, state }: Comment): Found {
    const found = this.find(actor, id);
    const { thread } = found;
    const isNamed = this.store.asks(thread).has(actor.userId);
    if (state && thread.kind === "prompt")
      throw conflict("a prompt's state follows its run; leave state out");
    if (state) requireMaySetState(actor, thread, isNamed);
    if (body) requireMayReply(actor, thread, isNamed);

    const named = body && thread.kind === "board" ? this.named(actor, body) : [];
    const draft = body && { authorId: actor.userId, body, named: named.map((user) => user.id) };
    const message = draft ? this.store.addReply(thread, draft) : found.message;
    if (!state) this.open({ thread, message, actor, named });
    // A stated outcome stands, so "@admin it is done" does not open the note again.
    else if (!this.update(thread, { state, stateBy: actor.userId, notice: null }).state) {
      throw conflict("this note names nobody, so it has no state");
    }
    if (state) this.stated.emit(actor, thread);
    return { thread, message };
  }

  /** The thread's state is the run's to settle, so nothing here opens or ends it. */
  private commentAsRun(actor: Actor, id: string, text: string | undefined): Found {
    const { runId = "", noteId } = actor.errand ?? {};
    const found = this.store.find(id);
    if (!found || found.thread.id !== noteId) {
      throw forbidden(
        `a run replies in its own thread alone${noteId ? `, note ${noteId}` : ", and this one has none"}`,
      );
    }
    const { thread } = found;
    requirePermission(actor.limitedBy ?? actor, "prompt/edit");
    if (!text) return found;

    const body = this.maskRunText(runId, text);
    const authorId = thread.kind === "prompt" ? claudeUserId : actor.userId;
    const message = this.store.addReply(thread, { authorId, body, named: [] });
    this.announce(thread);
    this.runReplied.emit(runId, body);
    return { thread, message };
  }

  /** What a new text does: it opens the thread if it names someone, and continues a prompt. */
  private open(asking: Asking): void {
    const { thread, message, named } = asking;
    const opening = { state: "open", stateBy: null, openedAt: message.seq, notice: null } as const;
    const updated = this.update(thread, named.length > 0 && thread.state !== "open" ? opening : {});
    if (named.length > 0 || thread.kind === "prompt") this.asked.emit({ ...asking, thread: updated });
  }

  private named(actor: Actor, body: string): User[] {
    return namedUsers(body, () => this.deps.users.list()).filter(({ id }) => id !== actor.userId);
  }

  private announce(thread: Thread): void {
    const topic = thread.kind === "board" ? "notes" : "prompts";
    this.deps.events.publish({ topic, id: thread.id }, (actor) => seesThread(actor, thread));
  }
}
