import { and, between, desc, eq, gt, max, ne, sql } from "drizzle-orm";
import { conflict } from "#core/errors.ts";
import type { Db } from "#db/database.ts";
import { Merger } from "#db/merger.ts";
import { newId } from "#lib/ids.ts";
import { Listeners } from "#lib/listeners.ts";
import { once } from "#lib/once.ts";
import { now } from "#lib/time.ts";
import {
  type Message,
  noteMentions,
  notes,
  noteThreads,
  type Thread,
  threadSeqOf,
  threadSpan,
} from "./tables.ts";

export type Draft = Pick<Message, "authorId" | "body" | "named">;

export interface Found {
  thread: Thread;
  message: Message;
}

function prepare(db: Db) {
  const seq = sql.placeholder("seq");
  const inThread = between(notes.seq, seq, sql`${seq} + ${threadSpan - 1}`);
  const naming = and(inThread, ne(notes.named, []));
  const open = and(eq(noteMentions.userId, sql.placeholder("userId")), eq(noteMentions.state, "open"));
  return {
    byId: db
      .select()
      .from(notes)
      .where(eq(notes.id, sql.placeholder("id")))
      .prepare(),
    bySeq: db.select().from(notes).where(eq(notes.seq, seq)).prepare(),
    thread: db.select().from(noteThreads).where(eq(noteThreads.seq, seq)).prepare(),
    lastThread: db
      .select({ seq: max(noteThreads.seq) })
      .from(noteThreads)
      .prepare(),
    latest: db
      .select()
      .from(notes)
      .where(inThread)
      .orderBy(desc(notes.seq))
      .limit(sql.placeholder("limit"))
      .prepare(),
    naming: db
      .select({ seq: notes.seq, named: notes.named })
      .from(notes)
      .where(naming)
      .orderBy(notes.seq)
      .prepare(),
    mentions: db.select().from(noteMentions).where(eq(noteMentions.thread, seq)).prepare(),
    nextOpen: db
      .select()
      .from(noteMentions)
      .where(and(open, gt(noteMentions.thread, seq)))
      .orderBy(noteMentions.thread)
      .limit(1)
      .prepare(),
  };
}

/** The rows of threads, with no rules on who may do what. Writes belong in the caller's transaction. */
export class NoteStore {
  /** Fires for every new or edited note or reply. `previous` is what it said before an edit. */
  readonly written = new Listeners<[message: Message, previous: string | null]>();
  private readonly queries = once(() => prepare(this.db));

  constructor(private readonly db: Db) {
    const mergers = { board: new Merger(db, "board_text"), prompt: new Merger(db, "prompt_text") };
    this.written.add(({ seq, body }) =>
      mergers[this.thread(threadSeqOf(seq)).kind].pay(2 + body.length / 100),
    );
  }

  /** By the ID of a note or of any of its replies. */
  find(id: string): Found | undefined {
    const message = this.queries().byId.get({ id });
    return message && { message, thread: this.thread(threadSeqOf(message.seq)) };
  }

  thread(seq: number): Thread {
    return this.queries().thread.get({ seq }) as Thread;
  }

  message(seq: number): Message {
    return this.queries().bySeq.get({ seq }) as Message;
  }

  /** The end of a thread, oldest first. It starts with the note itself if the thread is that short. */
  messages({ seq }: Thread, limit: number = threadSpan): Message[] {
    return this.queries().latest.all({ seq, limit }).reverse();
  }

  /** The `seq` of the text that asks each user who is named in the thread. */
  asks({ seq }: Thread): Map<string, number> {
    return new Map(
      this.queries()
        .mentions.all({ seq })
        .map(({ userId, ask }) => [userId, ask]),
    );
  }

  /** The text that asks the user in their first open thread past `seq`. */
  nextOpenAsk(userId: string, seq: number): Message | undefined {
    const mention = this.queries().nextOpen.get({ userId, seq });
    return mention && this.message(mention.ask);
  }

  startThread(draft: Draft, place: Pick<Thread, "kind" | "path">): Found {
    const seq = (this.queries().lastThread.get()?.seq ?? 0) + threadSpan;
    // The thread comes first: its kind decides which index takes the text.
    const thread = this.db
      .insert(noteThreads)
      .values({ seq, id: newId(), authorId: draft.authorId, ...place })
      .returning()
      .get();
    return { thread, message: this.insert(seq, draft, thread.id) };
  }

  addReply(thread: Thread, draft: Draft): Message {
    if (this.isFull(thread)) throw conflict(`a thread holds ${threadSpan - 1} replies; start a new note`);
    return this.insert(this.lastSeq(thread) + 1, draft);
  }

  isFull(thread: Thread): boolean {
    return this.lastSeq(thread) === thread.seq + threadSpan - 1;
  }

  updateMessage({ seq, body }: Message, changes: Partial<Message>): Message {
    const message = this.db.update(notes).set(changes).where(eq(notes.seq, seq)).returning().get();
    if (message.body !== body) this.written.emit(message, body);
    return message;
  }

  /** Saves the changes, and brings the thread's mentions into line with them and with its texts. */
  updateThread(before: Thread, changes: Partial<Thread>): Thread {
    const thread = { ...before, ...changes };
    const asks = new Map<string, number>();
    for (const { seq, named } of this.queries().naming.all({ seq: thread.seq })) {
      // The first text to name a user since the thread opened asks them; failing that, the last before.
      for (const userId of named)
        if ((asks.get(userId) ?? -1) < (thread.openedAt ?? 0)) asks.set(userId, seq);
    }
    if (thread.kind === "board" && asks.size === 0)
      Object.assign(thread, { state: null, stateBy: null, notice: null });

    const { seq, state, stateBy, openedAt, notice } = thread;
    this.db
      .update(noteThreads)
      .set({ state, stateBy, openedAt, notice })
      .where(eq(noteThreads.seq, seq))
      .run();
    this.db.delete(noteMentions).where(eq(noteMentions.thread, seq)).run();
    if (state && asks.size > 0) {
      const rows = Array.from(asks, ([userId, ask]) => ({ userId, thread: seq, state, ask }));
      this.db.insert(noteMentions).values(rows).run();
    }
    return thread;
  }

  removeReply({ seq }: Message): void {
    this.db.delete(notes).where(eq(notes.seq, seq)).run();
  }

  removeThread({ seq }: Thread): void {
    this.db
      .delete(notes)
      .where(between(notes.seq, seq, seq + threadSpan - 1))
      .run();
    this.db.delete(noteThreads).where(eq(noteThreads.seq, seq)).run();
  }

  private lastSeq(thread: Thread): number {
    return this.messages(thread, 1)[0]?.seq ?? thread.seq;
  }

  private insert(seq: number, draft: Draft, id: string = newId()): Message {
    const message = { seq, id, runId: null, createdAt: now(), editedAt: null, ...draft };
    this.db.insert(notes).values(message).run();
    this.written.emit(message, null);
    return message;
  }
}
