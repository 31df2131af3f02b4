-- The jobs and workflows whose latest run that counts failed.
CREATE TABLE failing (
  subject TEXT PRIMARY KEY,
  failures INTEGER NOT NULL,
  since TEXT NOT NULL
) STRICT, WITHOUT ROWID;
