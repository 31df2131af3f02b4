CREATE TABLE hosts (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL COLLATE NOCASE UNIQUE,
  address TEXT NOT NULL,
  port INTEGER NOT NULL,
  user TEXT NOT NULL,
  key_id TEXT REFERENCES ssh_keys ON DELETE SET NULL,
  tags TEXT NOT NULL,
  secrets TEXT NOT NULL,
  pin TEXT,
  changed_at TEXT NOT NULL,
  checked_at TEXT,
  problem TEXT,
  facts TEXT
) STRICT;

CREATE INDEX hosts_key ON hosts (key_id);

CREATE TABLE host_runs (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  host_id TEXT REFERENCES hosts ON DELETE SET NULL,
  parent_id TEXT
) STRICT, WITHOUT ROWID;

CREATE INDEX host_runs_host ON host_runs (host_id, run_id);
CREATE INDEX host_runs_parent ON host_runs (parent_id, run_id) WHERE parent_id IS NOT NULL;

CREATE TABLE host_summaries (
  user_id TEXT PRIMARY KEY REFERENCES users,
  run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE
) STRICT, WITHOUT ROWID;
