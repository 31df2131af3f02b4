import type { Actor } from "#core/actor.ts";
import type { Db } from "#db/database.ts";
import { workflows } from "#features/workflows/tables.ts";
import { seesWorkflow } from "#features/workflows/visibility.ts";
import { shorten } from "#lib/shorten.ts";
import { best, type Query, type Result, rankOf } from "./results.ts";

export function findWorkflows(db: Db, actor: Actor, query: Query, limit: number): Result[] {
  const { id, name, nameKey, description, paths } = workflows;
  const all = db.select({ id, name, nameKey, description, paths }).from(workflows).orderBy(nameKey).all();
  const seen = all.filter((workflow) => seesWorkflow(actor, workflow.paths));
  return best(seen, limit, (workflow) =>
    rankOf(query, workflow.nameKey, "", workflow.description.toLowerCase()),
  ).map((workflow) => ({
    title: workflow.name,
    detail: shorten(workflow.description, 200),
    page: `/workflows/${workflow.id}`,
  }));
}
