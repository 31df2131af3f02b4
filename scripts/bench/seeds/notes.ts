import type { Db } from "#db/database.ts";
import { threadSpan } from "#features/notes/tables.ts";

/** Threads of a note and a reply. One in ten is a prompt; the rest name one of the users, and 1 in 97 is open. */
export function seedNotes(db: Db, count: number, userIds: string[]): void {
  const drawn = `WITH RECURSIVE n(i) AS (SELECT 1 UNION ALL SELECT i + 1 FROM n WHERE i < ?1),
    drawn AS (SELECT i, i * ${threadSpan} AS seq, i % 10 = 0 AS prompt, iif(i % 97 = 0, 'open', 'done') AS state,
      ?2 ->> (i / 7 % json_array_length(?2)) AS author, ?2 ->> (i / 3 % json_array_length(?2)) AS named FROM n)`;
  const statements = [
    `INSERT INTO note_threads (seq, id, kind, author_id, path, state, opened_at)
     SELECT seq, printf('%026d', seq), iif(prompt, 'prompt', 'board'), author, iif(prompt, 'f' || (i / 10 % 100), NULL), state, seq FROM drawn`,
    `INSERT INTO notes (seq, id, author_id, named, created_at, body)
     SELECT seq + reply, printf('%026d', seq + reply), author, iif(prompt OR reply, '[]', json_array(named)), strftime('%Y-%m-%dT%H:%M:%fZ'),
       iif(prompt, 'Why does the build', 'Please deploy the release') || ' of service' || (i * 7919 % 5000) || ' once the checks pass' || iif(i % 23 = 0, ', with a rollback plan', '')
     FROM drawn, (SELECT 0 AS reply UNION ALL SELECT 1)`,
    "INSERT INTO note_mentions SELECT named, seq, state, seq FROM drawn WHERE NOT prompt",
  ];
  for (const statement of statements)
    db.$client.run(`${drawn} ${statement}`, [count, JSON.stringify(userIds)]);
  // As the server would have, text by text.
  for (const table of ["board_text", "prompt_text"])
    db.$client.run(`INSERT INTO ${table} (${table}, rank) VALUES ('merge', 1000000)`);
}
