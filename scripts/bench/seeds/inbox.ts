import type { Db } from "#db/database.ts";
import { DocumentIndex } from "#features/search/document-index.ts";
import { sampleTask } from "./tasks.ts";

/**
 * Nobody has dismissed anything: every note's mention waits, and so does each user's last failure of each job.
 * One thread in three has failed, and each user owns one task in 100.
 */
export function seedInboxes({ $client: sqlite }: Db, userIds: string[]): void {
  sqlite.run(`
    INSERT INTO mentions (user_id, author_id, created_at, area, place_id, note_id)
    SELECT user_id, author_id, created_at, 'board', id, id FROM note_mentions JOIN notes ON seq = ask ORDER BY ask;
    INSERT INTO failed_runs (subject, user_id, run_seq, path, job, failures)
    SELECT 'job ' || json_array(path, job), user_id, max(seq), path, job, count(*) FROM runs WHERE state = 'failed'
    GROUP BY path, job, user_id ORDER BY max(seq);
    UPDATE threads SET status = 'failed' WHERE kind IS NULL AND rowid % 3 = 0`);
  for (const [index, id] of userIds.entries())
    sqlite.run("UPDATE tasks SET assignee_id = ? WHERE assignee_id IS NULL AND number % 100 = ?", [
      id,
      index,
    ]);
}

/** A document of 300 words on one task in 20. */
export function seedDocuments(db: Db, userId: string): void {
  const sqlite = db.$client;
  const tasks = sqlite.query<{ id: string; number: number }, []>(
    "SELECT id, number FROM tasks WHERE number % 20 = 1",
  );
  const addDocument = sqlite.prepare(`
    INSERT INTO documents (id, task_id, name, content_type, version, size, created_by, created_at, updated_at)
    VALUES ($id, $id, $name, 'markdown', 1, length($content), $userId, $at, $at)`);
  const addVersion = sqlite.prepare(
    "INSERT INTO document_versions VALUES ($id, 1, $userId, $at, length($content), $content)",
  );
  const index = new DocumentIndex(db);
  const at = new Date().toISOString();
  db.atomically(() => {
    for (const { id, number } of tasks.all()) {
      const content = Array.from({ length: 10 }, (_, line) => sampleTask(number + line).description).join(
        "\n",
      );
      addDocument.run({ id, name: sampleTask(-number).name, content, userId, at });
      addVersion.run({ id, content, userId, at });
      index.put(id);
    }
  });
}
