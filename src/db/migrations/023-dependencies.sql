CREATE INDEX tasks_owned ON tasks (assignee_id, project_id, updated_at, id)
  WHERE assignee_id IS NOT NULL AND state = 'active' AND status NOT IN ('Done', 'Canceled');
