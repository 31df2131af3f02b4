import type { Users } from "#features/users/users.ts";
import { shorten } from "#lib/shorten.ts";
import type { NoteStore } from "./store.ts";
import type { Message, NoteState, Thread } from "./tables.ts";

export interface Reply {
  id: string;
  author: string;
  body: string;
  /** The body is cut short. `list_notes` with this `id` has all of it. */
  truncated?: true;
  createdAt: string;
  editedAt?: string;
  /** The Claude run that this text started. */
  runId?: string;
}

export interface Note extends Reply {
  /** Null for a note that names nobody. */
  state: NoteState | null;
  /** Who set a state other than `open`. */
  stateBy?: string;
  url: string;
  mentions: string[];
  /** Why no agent started, or what it was refused. */
  notice?: string;
  /** Where a prompt was asked; absent for a note on the board. */
  folder?: string;
  /** Earlier replies are left out. `GET /api/notes/:id` has them all. */
  moreReplies?: true;
  replies: Reply[];
}

/** What the stream sends for an open note: the text that asks, which may be a reply. */
export interface Ask {
  id: string;
  noteId: string;
  author: string;
  body: string;
  url: string;
}

const brief = { body: 4000, replies: 20, size: 42_000 };

/** The page of a thread, or of one text in it, below the base link. */
export function notePath({ id, kind }: Thread, textId: string = id): string {
  if (kind === "board") return `/notes#note-${textId}`;
  return textId === id ? `/prompts/${id}` : `/prompts/${id}#note-${textId}`;
}

export class NoteViews {
  constructor(
    private readonly store: NoteStore,
    private readonly users: Users,
    private readonly baseLink: string,
  ) {}

  url(thread: Thread): string {
    return this.baseLink + notePath(thread);
  }

  whole(thread: Thread): Note {
    const [note, ...replies] = this.store.messages(thread).map((message) => this.text(message));
    return this.note(thread, note as Reply, replies);
  }

  /** A thread that fits a list: its latest replies, and long texts cut short but for `wanted`. */
  brief(thread: Thread, wanted?: Message): Note {
    const wholeId = wanted?.id;
    const show = (message: Message): Reply =>
      this.text(message, message.id === wholeId ? undefined : brief.body);
    const [first, ...latest] = this.store.messages(thread, brief.replies + 1) as [Message, ...Message[]];
    const isComplete = first.seq === thread.seq;
    const note = show(isComplete ? first : this.store.message(thread.seq));
    const isEarlier = wanted && wanted.seq > thread.seq && wanted.seq <= first.seq;
    const replies = (isEarlier ? [wanted, ...latest] : latest).map(show);

    const sizes = [note, ...replies].map((text) => JSON.stringify(text).length);
    let size = sizes.reduce((sum, each) => sum + each);
    const kept = replies.filter(({ id }, index) => {
      if (size <= brief.size || id === wholeId) return true;
      size -= sizes[index + 1] ?? 0;
      return false;
    });
    return this.note(thread, note, kept, !isComplete || kept.length < replies.length);
  }

  ask(thread: Thread, { id, authorId, body }: Message): Ask {
    return { id, noteId: thread.id, author: this.users.nameOf(authorId), body, url: this.url(thread) };
  }

  private note(thread: Thread, note: Reply, replies: Reply[], moreReplies = false): Note {
    const { state, stateBy, notice, path } = thread;
    return {
      ...note,
      state,
      ...(stateBy && { stateBy: this.users.nameOf(stateBy) }),
      url: this.url(thread),
      mentions: state ? Array.from(this.store.asks(thread).keys(), (id) => this.users.nameOf(id)).sort() : [],
      ...(notice && { notice }),
      ...(path && { folder: path }),
      ...(moreReplies && { moreReplies }),
      replies,
    };
  }

  private text({ id, authorId, body, createdAt, editedAt, runId }: Message, most = body.length): Reply {
    const truncated = body.length > most;
    return {
      id,
      author: this.users.nameOf(authorId),
      body: shorten(body, most),
      ...(truncated && { truncated }),
      createdAt,
      ...(editedAt && { editedAt }),
      ...(runId && { runId }),
    };
  }
}
