import { and, desc, eq, getTableColumns, inArray, isNull, type SQL, sql } from "drizzle-orm";
import type { Events } from "#core/events.ts";
import { seesFolder } from "#core/folder-scope.ts";
import type { Db } from "#db/database.ts";
import { runs } from "#features/runs/tables.ts";
import type { RunState } from "#features/runs/types.ts";
import type { Check } from "#features/tasks/fields.ts";
import { once } from "#lib/once.ts";
import { type CheckRun, checkRuns, defaultChecks, type Proof, type TaskCheck, taskChecks } from "./tables.ts";

/** A check, and the branch that it has to pass on; null for the folder itself. */
export interface PlacedCheck extends Check {
  branch: string | null;
}

export type Attempt = CheckRun & { state: RunState };

function prepare(db: Db) {
  const value = sql.placeholder;
  const ofJob = (table: typeof taskChecks | typeof defaultChecks | typeof checkRuns): SQL | undefined =>
    and(eq(table.folder, value("folder")), eq(table.job, value("job")));
  const newest = (condition?: SQL) =>
    db
      .select({ ...getTableColumns(checkRuns), state: runs.state })
      .from(checkRuns)
      .crossJoin(runs)
      .where(
        and(eq(runs.id, checkRuns.runId), ofJob(checkRuns), eq(checkRuns.branch, value("branch")), condition),
      )
      .orderBy(desc(checkRuns.seq))
      .prepare();
  const isResult = and(isNull(checkRuns.flaw), inArray(runs.state, ["ok", "failed"]));
  return {
    ofTask: db
      .select()
      .from(taskChecks)
      .where(eq(taskChecks.taskId, value("id")))
      .orderBy(taskChecks.seq)
      .prepare(),
    ofProject: db
      .select({ folder: defaultChecks.folder, job: defaultChecks.job })
      .from(defaultChecks)
      .where(eq(defaultChecks.projectId, value("id")))
      .orderBy(defaultChecks.seq)
      .prepare(),
    add: db
      .insert(taskChecks)
      .values({ taskId: value("taskId"), folder: value("folder"), job: value("job") })
      .prepare(),
    anyOfTask: db.select({ seq: taskChecks.seq }).from(taskChecks).where(ofJob(taskChecks)).prepare(),
    anyDefault: db
      .select({ seq: defaultChecks.seq })
      .from(defaultChecks)
      .where(ofJob(defaultChecks))
      .prepare(),
    run: db
      .select()
      .from(checkRuns)
      .where(eq(checkRuns.runId, value("id")))
      .prepare(),
    latest: newest(),
    result: newest(and(eq(checkRuns.commitId, value("commit")), isResult)),
  };
}

/** The rows of checks, of projects' defaults, and of the runs that bear on them. */
export class CheckStore {
  private readonly statements = once(() => prepare(this.db));

  constructor(
    private readonly db: Db,
    private readonly events: Events,
  ) {}

  ofTask(id: string): TaskCheck[] {
    return this.statements().ofTask.all({ id });
  }

  add(taskId: string, { folder, job }: Check): void {
    this.statements().add.run({ taskId, folder, job });
  }

  remove({ seq }: TaskCheck): void {
    this.db.delete(taskChecks).where(eq(taskChecks.seq, seq)).run();
  }

  setProof({ seq }: TaskCheck, proof: Proof | null): void {
    this.db.update(taskChecks).set({ proof }).where(eq(taskChecks.seq, seq)).run();
  }

  defaultsOf(id: string): Check[] {
    return this.statements().ofProject.all({ id });
  }

  setDefaults(projectId: string, checks: Check[]): void {
    this.db.delete(defaultChecks).where(eq(defaultChecks.projectId, projectId)).run();
    for (const { folder, job } of checks)
      this.db.insert(defaultChecks).values({ projectId, folder, job }).run();
  }

  /** Whether any task or project has this check. */
  isInUse({ folder, job }: Check): boolean {
    const { anyOfTask, anyDefault } = this.statements();
    return Boolean(anyOfTask.get({ folder, job }) ?? anyDefault.get({ folder, job }));
  }

  run(id: string): CheckRun | undefined {
    return this.statements().run.get({ id });
  }

  addRun(run: typeof checkRuns.$inferInsert): CheckRun {
    this.announce(run.folder);
    return this.db.insert(checkRuns).values(run).returning().get();
  }

  updateRun({ seq, folder }: CheckRun, changes: Partial<CheckRun>): void {
    this.db.update(checkRuns).set(changes).where(eq(checkRuns.seq, seq)).run();
    this.announce(folder);
  }

  latest({ folder, job, branch }: PlacedCheck): Attempt | undefined {
    return this.statements().latest.get({ folder, job, branch: branch ?? "" });
  }

  /** The last run that passed or failed on exactly this commit. */
  resultAt({ folder, job, branch }: PlacedCheck, commit: string): Attempt | undefined {
    return this.statements().result.get({ folder, job, branch: branch ?? "", commit });
  }

  /** Tells open pages that a folder's checks may stand differently now. */
  announce(folder: string): void {
    this.events.publish({ topic: "checks", id: folder }, (actor) => seesFolder(actor, folder));
  }
}
