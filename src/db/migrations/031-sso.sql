CREATE TABLE sso_identities (
  -- It stays when its user is removed, so that they cannot come straight back as someone new.
  user_id TEXT PRIMARY KEY REFERENCES users,
  issuer TEXT NOT NULL,
  subject TEXT NOT NULL,
  signed_in_at TEXT NOT NULL,
  UNIQUE (issuer, subject)
) STRICT, WITHOUT ROWID;

ALTER TABLE users ADD COLUMN vouched_until TEXT;

ALTER TABLE sessions ADD COLUMN from_provider INTEGER NOT NULL DEFAULT 0;

CREATE INDEX sessions_expiry ON sessions (expires_at);
CREATE INDEX sessions_from_provider ON sessions (from_provider, user_id);
