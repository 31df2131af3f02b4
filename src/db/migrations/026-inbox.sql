CREATE TABLE mentions (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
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

-- Each user's last failure of each job and workflow that has not passed since. Finding these in the runs
-- would take a look at every failure that the user ever had.
CREATE TABLE failed_runs (
  seq INTEGER PRIMARY KEY AUTOINCREMENT,
  subject TEXT NOT NULL,
  user_id TEXT NOT NULL REFERENCES users,
  run_seq INTEGER UNIQUE REFERENCES runs ON DELETE CASCADE,
  path TEXT,
  job TEXT,
  workflow_run_id TEXT UNIQUE REFERENCES workflow_runs ON DELETE CASCADE,
  failures INTEGER NOT NULL,
  is_dismissed INTEGER NOT NULL DEFAULT 0,
  UNIQUE (subject, user_id)
) STRICT;

CREATE INDEX failed_runs_waiting ON failed_runs (user_id, is_dismissed, seq, path, job, workflow_run_id);

INSERT INTO failed_runs (subject, user_id, run_seq, path, job, workflow_run_id, failures)
SELECT subject, user_id, run_seq, path, job, workflow_run_id, failures FROM (
  SELECT 'job ' || json_array(path, job) AS subject, user_id, max(seq) AS run_seq, path, job,
    NULL AS workflow_run_id, count(*) AS failures, ended_at
  FROM runs AS failed INDEXED BY runs_state
  WHERE state IN ('failed', 'interrupted') AND origin ->> 'kind' IS NOT 'workflow'
    AND job NOT IN ('@script', '@shell', '@claude', '@claude-note', '@claude-prompt')
    AND seq > coalesce((SELECT max(seq) FROM runs WHERE (path, job, state) = (failed.path, failed.job, 'ok')), 0)
  GROUP BY path, job, user_id
  UNION ALL
  SELECT 'workflow ' || workflow_id, starter ->> 'userId', NULL, NULL, NULL, max(id), count(*), ended_at
  FROM workflow_runs AS failed
  WHERE state IN ('failed', 'interrupted') AND parent_id IS NULL AND workflow_id IN (SELECT id FROM workflows)
    AND NOT EXISTS (
      SELECT 1 FROM workflow_runs WHERE workflow_id = failed.workflow_id AND id > failed.id AND state = 'ok'
    )
  GROUP BY workflow_id, starter ->> 'userId'
) ORDER BY ended_at;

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
INSERT INTO document_search (document_search, rank) VALUES ('automerge', 0);
CREATE VIRTUAL TABLE document_words USING fts5vocab (document_search, instance);

CREATE TRIGGER document_entries_deleted AFTER DELETE ON document_entries BEGIN
  DELETE FROM document_search WHERE rowid = old.seq;
END;

-- The palette searches as someone types. For a start of a word that has no index, FTS5 gathers every match first.
DROP TABLE board_text;
DROP TABLE prompt_text;
CREATE VIRTUAL TABLE board_text USING fts5 (
  body, content = '', contentless_delete = 1, prefix = '1 2 3 4 5 6 7 8', tokenize = 'unicode61 remove_diacritics 2'
);
CREATE VIRTUAL TABLE prompt_text USING fts5 (
  body, content = '', contentless_delete = 1, prefix = '1 2 3 4 5 6 7 8', tokenize = 'unicode61 remove_diacritics 2'
);
INSERT INTO board_text (rowid, body) SELECT notes.seq, body FROM notes
CROSS JOIN note_threads ON note_threads.seq = notes.seq - notes.seq % 1000 WHERE kind = 'board';
INSERT INTO prompt_text (rowid, body) SELECT notes.seq, body FROM notes
CROSS JOIN note_threads ON note_threads.seq = notes.seq - notes.seq % 1000 WHERE kind = 'prompt';
INSERT INTO board_text (board_text, rank) VALUES ('automerge', 0);
INSERT INTO prompt_text (prompt_text, rank) VALUES ('automerge', 0);
