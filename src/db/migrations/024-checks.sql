CREATE TABLE task_checks (
  seq INTEGER PRIMARY KEY,
  task_id TEXT NOT NULL REFERENCES tasks (id) ON DELETE CASCADE,
  folder TEXT NOT NULL,
  job TEXT NOT NULL,
  proof TEXT,
  UNIQUE (task_id, folder, job)
) STRICT;

CREATE INDEX task_checks_job ON task_checks (folder, job);

CREATE TABLE default_checks (
  seq INTEGER PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects (id) ON DELETE CASCADE,
  folder TEXT NOT NULL,
  job TEXT NOT NULL,
  UNIQUE (project_id, folder, job)
) STRICT;

CREATE INDEX default_checks_job ON default_checks (folder, job);

CREATE TABLE check_runs (
  seq INTEGER PRIMARY KEY,
  run_id TEXT NOT NULL UNIQUE REFERENCES runs (id) ON DELETE CASCADE DEFERRABLE INITIALLY DEFERRED,
  task_id TEXT,
  folder TEXT NOT NULL,
  job TEXT NOT NULL,
  branch TEXT NOT NULL,
  commit_id TEXT,
  flaw TEXT,
  stamp TEXT,
  plan TEXT
) STRICT;

CREATE INDEX check_runs_latest ON check_runs (folder, job, branch);
CREATE INDEX check_runs_commit ON check_runs (folder, job, branch, commit_id) WHERE flaw IS NULL;

ALTER TABLE last_run_sources ADD COLUMN digests TEXT;
