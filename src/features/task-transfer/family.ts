import { limits } from "#features/tasks/values.ts";
import type { Draft } from "./drafts.ts";

export type Complain = (row: number, problem: string) => void;

/** Finds the row that a cell names by its ID or by its name. */
export type RowFinder = (cell: string) => Draft | undefined;

export function rowFinder(drafts: Draft[]): RowFinder {
  const byId = new Map(
    drafts.flatMap((draft) =>
      (draft.row.cells.id ?? []).flatMap((id) =>
        [plainNumber(id), id.toLowerCase()].map((key) => [key, draft] as const),
      ),
    ),
  );
  const byName = Map.groupBy(drafts, ({ fields }) => fields.name.toLowerCase());
  return (cell) => {
    const [only, twin] = byName.get(cell.toLowerCase()) ?? [];
    return byId.get(cell.toLowerCase()) ?? byId.get(plainNumber(cell)) ?? (twin ? undefined : only);
  };
}

/**
 * Gives each draft the parent that its row names, and returns them with parents ahead of their
 * subtasks. A parent that is not in the file, or cannot take the subtask, is set aside.
 */
export function linkParents(drafts: Draft[], named: RowFinder, complain: Complain): Draft[] {
  const subtasks = new Map<Draft, number>();
  for (const draft of drafts) {
    const [cell, ...others] = draft.row.cells.parent ?? [];
    if (cell === undefined) continue;
    const parent = [cell, ...others].map(named).find(Boolean);
    const siblings = (parent && subtasks.get(parent)) ?? 0;
    if (parent && siblings < limits.subtasks && (draft.fields.archivedAt || !parent.fields.archivedAt)) {
      draft.parent = parent;
      subtasks.set(parent, siblings + 1);
    } else {
      draft.unmatched.push(["parent", cell]);
    }
  }

  const ordered = new Set<Draft>();
  for (const draft of drafts) {
    const line = [draft];
    for (let above = draft.parent; above && line.length <= limits.depth; above = above.parent)
      line.unshift(above);
    if (line.length <= limits.depth) for (const one of line) ordered.add(one);
    else if (new Set(line).size < line.length) complain(draft.row.number, "its parents form a cycle");
    else complain(draft.row.number, `it is nested more than ${limits.depth} levels deep`);
  }
  return [...ordered];
}

/** A spreadsheet takes an ID such as 10001 for a number, and may save it as 10,001 or 1.0001E+04. */
function plainNumber(id: string): string {
  const text = id.normalize("NFKC");
  if (/^\d{1,3}([,. ']\d{3})+$/.test(text)) return text.replace(/\D/g, "");
  return /^\d\.\d+E\+\d+$/i.test(text) ? String(Number(text)) : text;
}
