CREATE TABLE receivers (
  id TEXT PRIMARY KEY,
  name TEXT NOT NULL,
  kind TEXT NOT NULL,
  sealed_endpoint TEXT NOT NULL,
  events TEXT NOT NULL,
  folders TEXT NOT NULL,
  user_ids TEXT NOT NULL,
  quotes INTEGER NOT NULL,
  paused INTEGER NOT NULL
) STRICT;

CREATE TABLE notifications (
  id TEXT PRIMARY KEY,
  receiver_id TEXT NOT NULL REFERENCES receivers ON DELETE CASCADE,
  subject TEXT,
  state TEXT NOT NULL,
  attempts INTEGER NOT NULL,
  next_at TEXT,
  error TEXT,
  created_at TEXT NOT NULL,
  message TEXT NOT NULL
) STRICT;

CREATE INDEX notifications_receiver ON notifications (receiver_id, id);
CREATE INDEX notifications_state ON notifications (receiver_id, state, id);
CREATE INDEX notifications_subject ON notifications (receiver_id, subject, id) WHERE subject IS NOT NULL;
CREATE INDEX notifications_due ON notifications (receiver_id, next_at, id) WHERE next_at IS NOT NULL;
