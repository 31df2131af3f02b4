import { setImmediate } from "node:timers/promises";
import type { Db } from "#db/database.ts";
import { Merger } from "#db/merger.ts";
import { Vocabulary } from "#db/vocabulary.ts";
import { startsOfWords } from "#features/tasks/search-index.ts";
import { log } from "#lib/log.ts";
import { once } from "#lib/once.ts";
import { searchWords } from "#lib/search-words.ts";
import { termsOf } from "./results.ts";

export interface Hit {
  id: string;
  name: string;
  taskId: string;
}

interface Stored {
  name: string;
  contentType: string;
  content: string;
  projectId: string;
}

/** Each project that a search names costs a look at the index, so past this many it filters afterwards. */
const fewProjects = 50;

/** In characters of different words: more than a long manual has, while a dump of hashes would hold up the server. */
const mostIndexed = 48_000;

/** Different ones in a document; each takes a call of the parser. */
const mostEntities = 2000;

/** The words of each document's name and current content. */
export class DocumentIndex {
  private readonly statements = once(() => {
    const sqlite = this.db.$client;
    return {
      missing: sqlite.prepare(
        "SELECT id FROM documents WHERE id NOT IN (SELECT document_id FROM document_entries)",
      ),
      stored: sqlite.prepare<Stored, [string]>(`
        SELECT documents.name, content_type AS contentType, content, project_id AS projectId FROM documents
        JOIN document_versions AS v ON (v.document_id, v.version) = (documents.id, documents.version)
        JOIN tasks ON tasks.id = task_id WHERE documents.id = ?`),
      forget: sqlite.prepare("DELETE FROM document_entries WHERE document_id = ?"),
      enter: sqlite.prepare("INSERT INTO document_entries (document_id) VALUES (?)"),
      put: sqlite.prepare("INSERT INTO document_search (rowid, project, name, body) VALUES (?, ?, ?, ?)"),
      find: sqlite.prepare<Hit, [match: string, projects: string, limit: number]>(`
        SELECT documents.id, documents.name, task_id AS taskId FROM document_search
        CROSS JOIN document_entries ON document_entries.seq = document_search.rowid
        CROSS JOIN documents ON documents.id = document_id
        CROSS JOIN tasks ON tasks.id = task_id
        WHERE document_search MATCH ? AND deleted_at IS NULL AND +project_id IN (SELECT value FROM json_each(?))
        ORDER BY document_search.rowid DESC LIMIT ? + 0`),
    };
  });

  private readonly vocabulary: Vocabulary;
  private readonly merger: Merger;
  private isStopped = false;

  constructor(private readonly db: Db) {
    this.vocabulary = new Vocabulary(db, "document_words");
    this.merger = new Merger(db, "document_search");
  }

  /** Inside the caller's transaction. The document gets a new row, so that the last changed come first. */
  put(id: string): void {
    const { stored, forget, enter, put } = this.statements();
    const document = stored.get(id);
    if (!document) return;
    const { name, contentType, content, projectId } = document;
    forget.run(id);
    const words = wordsOf(contentType === "html" ? withoutTags(content) : content);
    put.run(enter.run(id).lastInsertRowid, projectId, wordsOf(name), words);
    this.merger.pay(4 + words.length / 200);
  }

  /** Those with every word in their name come first. */
  find(text: string, projectIds: string[], limit: number): Hit[] {
    const words = startsOfWords(this.vocabulary, text);
    if (!words || projectIds.length === 0) return [];
    const among = projectIds.length > fewProjects ? "" : `project: (${projectIds.join(" OR ")}) AND `;
    const find = (columns: string): Hit[] =>
      this.statements().find.all(`${among}{${columns}}: (${words})`, JSON.stringify(projectIds), limit);
    const named = find("name");
    if (named.length === limit) return named;
    const others = find("name body").filter(({ id }) => !named.some((hit) => hit.id === id));
    return [...named, ...others].slice(0, limit);
  }

  start(): void {
    this.catchUp().catch(log.error);
  }

  stop(): void {
    this.isStopped = true;
  }

  /** Adds the documents that are older than the index, a few milliseconds at a time. */
  private async catchUp(): Promise<void> {
    await setImmediate();
    const missing = this.isStopped ? [] : (this.statements().missing.values().flat() as string[]).reverse();
    while (missing.length > 0 && !this.isStopped) {
      const until = performance.now() + 5;
      this.db.atomically(() => {
        while (missing.length > 0 && performance.now() < until) this.put(missing.pop() as string);
      });
      await setImmediate();
    }
  }
}

/** No phrase of a query spans two terms, so each is needed only once. */
function wordsOf(text: string): string {
  const terms = termsOf(text.replace(/data:[\w/+.-]+;base64,[\w+/=]+/g, "").toLowerCase());
  return searchWords(terms.join(" ").slice(0, mostIndexed)).join(" ");
}

function withoutTags(html: string): string {
  // Markdown has the same entities as HTML.
  const decoded = new Map<string, string>();
  const decode = (entity: string): string =>
    decoded.size < mostEntities ? Bun.markdown.render(entity, {}) : " ";
  return new HTMLRewriter()
    .on("script, style", { element: (element) => void element.remove() })
    .transform(html)
    .replace(/<[^<>]*>/g, " ")
    .replace(/&#?\w+;/g, (entity) => decoded.getOrInsertComputed(entity, decode));
}
