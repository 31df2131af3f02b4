CREATE INDEX tasks_owned ON tasks (assignee_id, project_id, updated_at, id)
  WHERE assignee_id IS NOT NULL AND state = 'active' AND status NOT IN ('Done', 'Canceled');

CREATE TABLE task_dependencies (
  task INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  blocker INTEGER NOT NULL REFERENCES tasks ON DELETE CASCADE,
  PRIMARY KEY (task, blocker)
) STRICT, WITHOUT ROWID;

CREATE INDEX task_dependencies_blocker ON task_dependencies (blocker, task);

-- readiness.ts keeps these. SQLite stores 0 and 1 in a row's header, so reading them follows no overflow page.
ALTER TABLE tasks ADD COLUMN is_blocked INTEGER NOT NULL DEFAULT 0;
ALTER TABLE tasks ADD COLUMN has_open_subtasks INTEGER NOT NULL DEFAULT 0;

-- The part of each total in task_counts that is not ready.
CREATE TABLE task_waiting_counts (
  list_id TEXT NOT NULL REFERENCES task_lists ON DELETE CASCADE,
  state TEXT NOT NULL,
  status TEXT NOT NULL,
  count INTEGER NOT NULL,
  PRIMARY KEY (list_id, state, status)
) STRICT, WITHOUT ROWID;

CREATE TRIGGER tasks_waiting AFTER UPDATE OF list_id, state, status, is_blocked, has_open_subtasks ON tasks
WHEN old.is_blocked OR old.has_open_subtasks OR new.is_blocked OR new.has_open_subtasks BEGIN
  UPDATE task_waiting_counts SET count = count - (old.is_blocked OR old.has_open_subtasks)
    WHERE (list_id, state, status) = (old.list_id, old.state, old.status);
  INSERT INTO task_waiting_counts VALUES (new.list_id, new.state, new.status, new.is_blocked OR new.has_open_subtasks)
    ON CONFLICT DO UPDATE SET count = count + excluded.count;
END;

UPDATE tasks SET has_open_subtasks = 1 WHERE id IN (
  SELECT parent_id FROM tasks WHERE parent_id IS NOT NULL AND state = 'active' AND status NOT IN ('Done', 'Canceled')
);

CREATE INDEX tasks_ready ON tasks (list_id, state, status, rank)
  WHERE state = 'active' AND status NOT IN ('Done', 'Canceled') AND NOT is_blocked AND NOT has_open_subtasks;
