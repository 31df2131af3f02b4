-- A job's latest runs, less those on unmerged branches, of which it may have any number.
DROP INDEX runs_path_job;
CREATE INDEX runs_path_job ON runs (path, job) WHERE origin ->> 'kind' IS NOT 'branch-check';

-- All that the dashboard's chart reads of a run, in milliseconds: for those who see every folder, and for the rest.
CREATE INDEX runs_outcome ON runs (
  seq, job, state,
  round(unixepoch(created_at, 'subsec') * 1000),
  round((unixepoch(ended_at, 'subsec') - unixepoch(started_at, 'subsec')) * 1000)
) WHERE ended_at NOT NULL;
CREATE INDEX runs_path_outcome ON runs (
  path, seq, job, state,
  round(unixepoch(created_at, 'subsec') * 1000),
  round((unixepoch(ended_at, 'subsec') - unixepoch(started_at, 'subsec')) * 1000)
) WHERE ended_at NOT NULL;
