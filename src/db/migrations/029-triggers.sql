CREATE TABLE triggers (
  id TEXT PRIMARY KEY,
  job TEXT,
  path TEXT,
  workflow_id TEXT REFERENCES workflows,
  input TEXT,
  editor TEXT NOT NULL,
  sender TEXT NOT NULL,
  sealed_secret TEXT NOT NULL,
  secret_user_id TEXT NOT NULL,
  events TEXT NOT NULL,
  branches TEXT NOT NULL,
  tags TEXT NOT NULL,
  forks INTEGER NOT NULL,
  pull TEXT,
  paused INTEGER NOT NULL,
  created_at TEXT NOT NULL,
  CHECK ((job IS NULL) != (workflow_id IS NULL))
) STRICT;

CREATE INDEX triggers_path ON triggers (path, id);
CREATE INDEX triggers_workflow ON triggers (workflow_id, id);

-- Retention may remove the runs of a delivery, so there are no foreign keys to them.
CREATE TABLE trigger_deliveries (
  id TEXT PRIMARY KEY,
  trigger_id TEXT NOT NULL REFERENCES triggers ON DELETE CASCADE,
  state TEXT NOT NULL,
  turn TEXT,
  reason TEXT,
  pull_run_id TEXT,
  run_id TEXT,
  run_kind TEXT,
  repeats INTEGER NOT NULL,
  received_at TEXT NOT NULL,
  event TEXT NOT NULL
) STRICT;

CREATE INDEX trigger_deliveries_trigger ON trigger_deliveries (trigger_id, id);
CREATE INDEX trigger_deliveries_state ON trigger_deliveries (trigger_id, state, id);
CREATE INDEX trigger_deliveries_turn ON trigger_deliveries (trigger_id, turn) WHERE turn IS NOT NULL;
CREATE INDEX trigger_deliveries_pulling ON trigger_deliveries (pull_run_id) WHERE state = 'pulling';
CREATE INDEX trigger_deliveries_run ON trigger_deliveries (run_id) WHERE run_id IS NOT NULL;

-- Apart from its delivery, whose every change of state would write it again.
CREATE TABLE trigger_payloads (
  delivery_id TEXT PRIMARY KEY REFERENCES trigger_deliveries ON DELETE CASCADE,
  body BLOB NOT NULL
) STRICT;

-- These outlast the log: most senders sign no time, so a captured request stays valid for ever.
CREATE TABLE trigger_receipts (
  trigger_id TEXT NOT NULL REFERENCES triggers ON DELETE CASCADE,
  fingerprint TEXT NOT NULL,
  delivery_id TEXT NOT NULL,
  PRIMARY KEY (trigger_id, fingerprint)
) STRICT, WITHOUT ROWID;
