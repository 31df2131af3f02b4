import { setImmediate as nextTurn } from "node:timers/promises";
import { describeCycle, walk } from "#features/tasks/cycles.ts";
import { limits } from "#features/tasks/values.ts";
import { type Draft, isBlank } from "./drafts.ts";
import type { Complain, RowFinder } from "./family.ts";

/**
 * Gives each draft the blockers that its row names, and returns the drafts with blockers and parents ahead
 * of those that wait for them. A blocker that is not in the file, or is past a limit, is set aside.
 */
export async function linkBlockers(drafts: Draft[], named: RowFinder, complain: Complain): Promise<Draft[]> {
  const dependents = new Map<Draft, number>();
  for (const [index, draft] of drafts.entries()) {
    // A whole cell may be a name that holds a comma.
    const names = (draft.row.cells.blockedBy ?? []).flatMap((cell) =>
      named(cell) ? cell : cell.split(/[,;\n]/),
    );
    for (const name of names.map((one) => one.trim()).filter((one) => named(one) || !isBlank(one))) {
      const blocker = named(name);
      if (blocker && draft.blockers.includes(blocker)) continue;
      const count = (blocker && dependents.get(blocker)) ?? 0;
      if (blocker && count < limits.dependents && draft.blockers.length < limits.blockers) {
        draft.blockers.push(blocker);
        dependents.set(blocker, count + 1);
      } else {
        draft.unmatched.push(["blockedBy", name]);
      }
    }
    if (index % 1000 === 999) await nextTurn();
  }
  if (dependents.size === 0) return drafts;

  const subtasks = Map.groupBy(drafts, ({ parent }) => parent);
  const relations = {
    blockers: ({ blockers }: Draft): Draft[] => blockers,
    parent: ({ parent }: Draft): Draft[] => (parent ? [parent] : []),
    children: (draft: Draft): Draft[] => subtasks.get(draft) ?? [],
  };
  const { cycle } = await inTurns(walk(drafts, relations));
  if (cycle?.[0]) {
    const nameOf = ({ row }: Draft): string => row.cells.id?.[0] ?? `row ${row.number}`;
    complain(cycle[0].task.row.number, `its blockers form a cycle: ${describeCycle(cycle, nameOf)}`);
    return drafts;
  }
  // Subtasks are left where the file has them.
  return (await inTurns(walk(drafts, { ...relations, children: () => [] }))).order;
}

async function inTurns<Result>(steps: Generator<void, Result>): Promise<Result> {
  for (let count = 1; ; count++) {
    const step = steps.next();
    if (step.done) return step.value;
    if (count % 5000 === 0) await nextTurn();
  }
}
