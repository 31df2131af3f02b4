ALTER TABLE live_runs ADD COLUMN elsewhere INTEGER NOT NULL DEFAULT 0;

CREATE TABLE nomad_placements (
  folder TEXT NOT NULL,
  job TEXT NOT NULL,
  needs TEXT,
  PRIMARY KEY (folder, job)
) STRICT;

CREATE TABLE nomad_runs (
  run_id TEXT PRIMARY KEY REFERENCES runs (id) ON DELETE CASCADE,
  needs TEXT NOT NULL,
  allocation_id TEXT,
  node TEXT,
  commit_id TEXT,
  has_local_changes INTEGER NOT NULL DEFAULT 0,
  is_registered INTEGER NOT NULL DEFAULT 1
) STRICT;

CREATE INDEX nomad_runs_registered ON nomad_runs (run_id) WHERE is_registered;
