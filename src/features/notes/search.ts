import { and, desc, eq, inArray, lt, type SQL, type SQLWrapper, sql } from "drizzle-orm";
import { type Actor, can } from "#core/actor.ts";
import { inSeenFolder } from "#core/folder-scope.ts";
import type { Db } from "#db/database.ts";
import { Vocabulary } from "#db/vocabulary.ts";
import { type NoteState, noteMentions, noteThreads, type Thread, threadSpan } from "./tables.ts";

export interface ThreadFilter {
  kind: Thread["kind"];
  /** Only notes on the board that name this user. */
  userId?: string;
  state?: NoteState;
  /** Only prompts asked in this directory. */
  path?: string;
  /** Words that one note or reply has to hold. */
  search?: string;
  /** Only threads with a lower `seq`. */
  before?: number;
}

/** The table whose index serves a filter, its column of threads, and the condition. */
interface Source {
  table: typeof noteThreads | typeof noteMentions;
  seq: typeof noteThreads.seq | typeof noteMentions.thread;
  where: SQL | undefined;
}

/** As `board_text` and `prompt_text` are declared. */
const indexedPrefix = 8;

/** Up to this many threads, collecting them first beats looking one up for each text that has the words. */
const fewThreads = 2000;

/** Past this many threads, a page fills early in a reading of the matches. */
const handful = 300;

/** Asking the index about one thread takes as long as reading so many matches in a row. */
const matchesPerQuestion = 1500;

/** The newest threads that match and that the actor sees. */
export function findThreads(db: Db, actor: Actor, filter: ThreadFilter, limit: number): Thread[] {
  const { search, before = Number.MAX_SAFE_INTEGER } = filter;
  const source = sourceOf(actor, filter);
  const { table, seq, where } = source;
  const page = search?.trim()
    ? searchPage(db, source, filter.kind, search, before, limit)
    : db
        .select({ seq })
        .from(table)
        .where(and(where, lt(seq, before)))
        .orderBy(desc(seq))
        .limit(limit);
  return db
    .select()
    .from(noteThreads)
    .where(inArray(noteThreads.seq, page))
    .orderBy(desc(noteThreads.seq))
    .all();
}

function sourceOf(actor: Actor, { kind, userId, state, path }: ThreadFilter): Source {
  if (userId) {
    const where = and(eq(noteMentions.userId, userId), state && eq(noteMentions.state, state));
    return { table: noteMentions, seq: noteMentions.thread, where };
  }
  const ofPrompts = [
    path ? eq(noteThreads.path, path) : undefined,
    inSeenFolder(actor, noteThreads.path),
    can(actor, "prompt/view") ? undefined : eq(noteThreads.authorId, actor.userId),
  ];
  const where = and(
    eq(noteThreads.kind, kind),
    state && eq(noteThreads.state, state),
    ...(kind === "prompt" ? ofPrompts : []),
  );
  return { table: noteThreads, seq: noteThreads.seq, where };
}

/** The text index gives its rows newest first, so the search stops as soon as the page is full. */
function searchPage(
  db: Db,
  { table, seq, where }: Source,
  kind: Thread["kind"],
  search: string,
  before: number,
  limit: number,
): SQLWrapper | [] {
  const words = fullTextQuery(new Vocabulary(db, `${kind}_words`, indexedPrefix), search);
  const text = sql.identifier(`${kind}_text`);
  const holding = sql`${text} WHERE ${text} MATCH ${words}`;
  // Most of what the palette is asked for is in no note, and collecting the threads takes longer than this.
  if (!words || !db.get(sql`SELECT 1 FROM ${holding} ORDER BY rowid DESC LIMIT 1`)) return [];
  const passing = (more: SQL) => db.select({ seq }).from(table).where(and(where, more));
  const newest = passing(lt(seq, before)).orderBy(desc(seq)).limit(fewThreads).values().flat() as number[];
  const [first, last] = [newest[0], newest.at(-1)];
  if (!first) return [];

  const span = sql.raw(String(threadSpan));
  const matches = sql`${holding} AND ${text}.rowid < CAST(${first + threadSpan} AS INTEGER)`;
  const listed = (): SQL => sql`json_each(${JSON.stringify(newest)})`;
  if (newest.length <= handful && !hasUnindexedPrefix(words) && isWorthAsking(db, matches, newest, limit)) {
    return sql`(SELECT value FROM ${listed()}
      WHERE EXISTS (SELECT 1 FROM ${holding} AND ${text}.rowid BETWEEN value AND value + ${span} - 1) LIMIT ${limit})`;
  }

  const thread = sql`(${text}.rowid - ${text}.rowid % ${span})`;
  const passes =
    newest.length < fewThreads
      ? sql`${text}.rowid >= CAST(${last} AS INTEGER) AND ${thread} IN (SELECT value FROM ${listed()})`
      : sql`EXISTS ${passing(eq(seq, thread))}`;
  return sql`(SELECT DISTINCT ${thread} FROM ${matches} AND ${passes} ORDER BY ${text}.rowid DESC LIMIT ${limit})`;
}

/** Whether asking the index about each thread beats reading every match, judged by how dense the newest are. */
function isWorthAsking(db: Db, matches: SQL, threads: number[], limit: number): boolean {
  const sample = sql`SELECT rowid FROM ${matches} ORDER BY rowid DESC LIMIT 1 OFFSET ${matchesPerQuestion}`;
  const reached = db.values<[number]>(sample)[0]?.[0];
  if (reached === undefined) return false;
  const end = (threads[0] as number) + threadSpan;
  const perThread = (matchesPerQuestion * threadSpan) / (end - reached);
  const toRead = (perThread * (end - (threads.at(-1) as number))) / threadSpan;
  const toAsk = Math.min(threads.length, limit / Math.min(1, perThread));
  return toAsk * matchesPerQuestion < toRead;
}

/** FTS5 gathers all matches of such a prefix anew for each question. */
function hasUnindexedPrefix(words: string): boolean {
  return words.match(/[^"]+(?="\*)/g)?.some((prefix) => prefix.length > indexedPrefix) ?? false;
}

/** An FTS5 query for text that has every typed word, or its start. Undefined when no word was typed. */
function fullTextQuery(vocabulary: Vocabulary, typed: string): string | undefined {
  // Only the index knows how it folds letters beyond ASCII.
  const starting = (word: string): string =>
    /^\w+$/.test(word) ? vocabulary.starting([word.toLowerCase()]) : `"${word}"*`;
  return wordsIn(typed).map(starting).join(" AND ") || undefined;
}

function wordsIn(typed: string): string[] {
  return [...new Set(typed.match(/[\p{L}\p{N}][\p{L}\p{N}\p{M}]*/gu))];
}

/** The `seq` of the text by which `search` found the thread. A few words, cut to an indexed length, are quick. */
export function foundText(db: Db, { seq, kind }: Thread, search: string): number {
  const longest = wordsIn(search)
    .sort((a, b) => b.length - a.length)
    .slice(0, 3);
  const starts = longest.map((word) => `"${[...word].slice(0, indexedPrefix).join("")}"*`);
  const first = db.$client.query<{ rowid: number }, [string, number, number]>(
    `SELECT rowid FROM ${kind}_text WHERE ${kind}_text MATCH ?
      AND rowid BETWEEN CAST(? AS INTEGER) AND CAST(? AS INTEGER) ORDER BY rowid LIMIT 1`,
  );
  return first.get(starts.join(" AND "), seq, seq + threadSpan - 1)?.rowid ?? seq;
}
