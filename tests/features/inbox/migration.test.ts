import { Database } from "bun:sqlite";
import { expect, test } from "bun:test";
import { migrations } from "#db/migrations/index.ts";
import { jobSubject, workflowSubject } from "#features/failure-reports/outcomes.ts";

test("what was failing before the inbox existed is in it, under the subjects that a pass clears", () => {
  using sqlite = new Database();
  for (const [name, statements] of Object.entries(migrations)) if (name < "026") sqlite.run(statements);
  const run = sqlite.prepare(`
    INSERT INTO runs (id, folder, path, job, state, user_id, origin, args, declared, via, forced, created_at, ended_at)
    VALUES (?1, 'é "x"', 'é "x"', ?2, ?3, ?4, ?5, '[]', 1, '', 0, '', ?1)`);
  const runs = [
    ["mended", "failed", "ann"],
    ["mended", "ok", "bob"],
    ["build", "failed", "ann"],
    ["build", "ok", "ann"],
    ["build", "failed", "ann"],
    ["build", "interrupted", "ann"],
    ["build", "stopped", "bob"],
    ["@shell", "failed", "ann"],
    ["step", "failed", "ann", '{"kind":"workflow"}'],
  ];
  for (const [index, [job, state, user, origin = null]] of runs.entries())
    run.run(`1${index}`, job, state, user, origin);

  for (const id of ["broken", "mended"])
    sqlite.run("INSERT INTO workflows VALUES (?1, ?1, ?1, '', 0, '[]', '[]', 'bob', '{}', '', '', '[]')", [
      id,
    ]);
  const workflowRun = sqlite.prepare(`
    INSERT INTO workflow_runs (id, workflow_id, state, name, paths, starter, editors, stopping, created_at, ended_at)
    VALUES (?1, ?2, ?3, '', '[]', '{"userId":"bob"}', '[]', 0, '', ?1)`);
  workflowRun.run("20", "mended", "failed");
  workflowRun.run("21", "mended", "ok");
  workflowRun.run("22", "broken", "failed");
  workflowRun.run("23", "deleted", "failed");

  sqlite.run(migrations["026-inbox"]);
  expect(
    sqlite
      .query("SELECT subject, user_id, run_seq, workflow_run_id, failures FROM failed_runs ORDER BY seq")
      .values(),
  ).toEqual([
    [jobSubject('é "x"', "build"), "ann", 6, null, 2],
    [workflowSubject("broken"), "bob", null, "22", 1],
  ]);
});
