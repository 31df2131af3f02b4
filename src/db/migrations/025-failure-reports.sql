-- The jobs and workflows whose latest run that counts failed.
CREATE TABLE failing (
  subject TEXT PRIMARY KEY,
  failures INTEGER NOT NULL,
  since TEXT NOT NULL
) STRICT, WITHOUT ROWID;

-- A job's reporting is among its folder's settings.
CREATE TABLE workflow_reporting (
  workflow_id TEXT PRIMARY KEY REFERENCES workflows ON DELETE CASCADE,
  reporting TEXT NOT NULL
) STRICT;

CREATE TABLE report_commits (
  subject TEXT NOT NULL,
  path TEXT NOT NULL,
  latest TEXT,
  passed TEXT,
  PRIMARY KEY (subject, path)
) STRICT, WITHOUT ROWID;

CREATE TABLE report_queue (
  seq INTEGER PRIMARY KEY,
  news TEXT NOT NULL
) STRICT;

CREATE TABLE standbys (
  id TEXT PRIMARY KEY,
  project_id TEXT NOT NULL REFERENCES projects,
  agent_id TEXT NOT NULL REFERENCES project_agents,
  folder TEXT NOT NULL,
  machine_id TEXT NOT NULL REFERENCES machines,
  target TEXT NOT NULL,
  agent_prompt TEXT,
  threads_per_day INTEGER NOT NULL,
  agreed_at TEXT NOT NULL,
  UNIQUE (machine_id, agent_id, folder)
) STRICT;

CREATE INDEX standbys_project ON standbys (project_id, id);

-- A report outlives its standby, its thread and its comment, so it has no foreign key to those.
CREATE TABLE failure_reports (
  id TEXT PRIMARY KEY,
  subject TEXT NOT NULL,
  path TEXT,
  project_id TEXT NOT NULL REFERENCES projects,
  task_id TEXT NOT NULL UNIQUE REFERENCES tasks (id) ON DELETE CASCADE,
  reporter TEXT NOT NULL,
  state TEXT NOT NULL,
  failures INTEGER NOT NULL,
  comment_id TEXT,
  commits TEXT NOT NULL,
  is_flaky INTEGER NOT NULL,
  standby_id TEXT,
  thread_id TEXT,
  opened_at TEXT NOT NULL,
  failed_at TEXT NOT NULL,
  passed_at TEXT
) STRICT;

CREATE UNIQUE INDEX failure_reports_one_at_a_time ON failure_reports (subject, project_id) WHERE state <> 'over';
CREATE INDEX failure_reports_path ON failure_reports (path, id) WHERE state <> 'over';
CREATE INDEX failure_reports_subject ON failure_reports (subject, opened_at);
CREATE INDEX failure_reports_standby ON failure_reports (standby_id, opened_at) WHERE standby_id IS NOT NULL;
CREATE INDEX failure_reports_thread ON failure_reports (thread_id) WHERE thread_id IS NOT NULL;
