CREATE TABLE mentions (
  seq INTEGER PRIMARY KEY,
  user_id TEXT NOT NULL REFERENCES users,
  author_id TEXT NOT NULL REFERENCES users,
  created_at TEXT NOT NULL,
  area TEXT NOT NULL,
  place_id TEXT NOT NULL,
  note_id TEXT REFERENCES notes (id) ON DELETE CASCADE,
  task_id TEXT REFERENCES tasks (id) ON DELETE CASCADE,
  task_comment_id TEXT REFERENCES task_comments ON DELETE CASCADE,
  document_comment_id TEXT REFERENCES document_comments ON DELETE CASCADE,
  is_dismissed INTEGER NOT NULL DEFAULT 0
) STRICT;

CREATE INDEX mentions_waiting ON mentions (user_id, is_dismissed, seq, area);
CREATE INDEX mentions_place ON mentions (place_id, user_id, is_dismissed);
CREATE INDEX mentions_note ON mentions (note_id) WHERE note_id IS NOT NULL;
CREATE INDEX mentions_task ON mentions (task_id) WHERE task_id IS NOT NULL;
CREATE INDEX mentions_task_comment ON mentions (task_comment_id) WHERE task_comment_id IS NOT NULL;
CREATE INDEX mentions_document_comment ON mentions (document_comment_id) WHERE document_comment_id IS NOT NULL;

INSERT INTO mentions (user_id, author_id, created_at, area, place_id, note_id)
SELECT user_id, notes.author_id, notes.created_at, note_threads.kind, note_threads.id, notes.id
FROM note_mentions JOIN note_threads ON note_threads.seq = thread JOIN notes ON notes.seq = ask
WHERE note_mentions.state = 'open' ORDER BY ask;

-- Each user's last failure of each job that has not passed since. Finding these in the runs would take
-- a look at every failure that the user ever had.
CREATE TABLE failing_jobs (
  run_seq INTEGER PRIMARY KEY REFERENCES runs ON DELETE CASCADE,
  path TEXT NOT NULL,
  job TEXT NOT NULL,
  user_id TEXT NOT NULL REFERENCES users,
  failures INTEGER NOT NULL,
  is_dismissed INTEGER NOT NULL DEFAULT 0,
  UNIQUE (path, job, user_id)
) STRICT;

CREATE INDEX failing_jobs_waiting ON failing_jobs (user_id, is_dismissed, run_seq, path, job);

INSERT INTO failing_jobs (run_seq, path, job, user_id, failures)
SELECT max(seq), path, job, user_id, count(*) FROM runs AS failed INDEXED BY runs_state
WHERE state IN ('failed', 'interrupted')
  AND seq > coalesce((SELECT max(seq) FROM runs WHERE (path, job, state) = (failed.path, failed.job, 'ok')), 0)
GROUP BY path, job, user_id;

CREATE TRIGGER runs_failed AFTER UPDATE OF state ON runs WHEN new.state IN ('failed', 'interrupted') BEGIN
  INSERT INTO failing_jobs (run_seq, path, job, user_id, failures) VALUES (new.seq, new.path, new.job, new.user_id, 1)
  ON CONFLICT DO UPDATE SET run_seq = new.seq, failures = failures + 1, is_dismissed = 0;
END;

CREATE TRIGGER runs_passed AFTER UPDATE OF state ON runs WHEN new.state = 'ok' BEGIN
  DELETE FROM failing_jobs WHERE path = new.path AND job = new.job;
END;

CREATE INDEX threads_waiting ON threads (user_id, last_activity_at, id)
  WHERE status IN ('needs_attention', 'failed') AND NOT is_done AND deleted_at IS NULL;

-- A document's row in the index. The server splits the text into words, and fills in older documents.
CREATE TABLE document_entries (
  seq INTEGER PRIMARY KEY,
  document_id TEXT NOT NULL UNIQUE REFERENCES documents ON DELETE CASCADE
) STRICT;

CREATE VIRTUAL TABLE document_search USING fts5 (
  project, name, body, content = '', contentless_delete = 1,
  tokenize = "ascii tokenchars '+#'", prefix = '2 3 4'
);
CREATE VIRTUAL TABLE document_words USING fts5vocab (document_search, instance);

CREATE TRIGGER document_entries_deleted AFTER DELETE ON document_entries BEGIN
  DELETE FROM document_search WHERE rowid = old.seq;
END;
