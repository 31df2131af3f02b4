export interface Cell {
  column: number;
  row: number;
}

/**
 * Places steps left to right, each a column past the last that it waits for. A step keeps its row
 * free up to its furthest follower, so that no line has to pass behind a box.
 */
export function layOut(after: ReadonlyArray<readonly number[]>): Cell[] {
  const columns: number[] = [];
  function columnOf(step: number): number {
    columns[step] ??= Math.max(-1, ...(after[step] ?? []).map(columnOf)) + 1;
    return columns[step];
  }

  const reach = after.map((_, step) => columnOf(step));
  after.forEach((needs, step) => {
    for (const need of needs) reach[need] = Math.max(reach[need] ?? 0, columnOf(step) - 1);
  });

  const cells: Cell[] = [];
  /** For each row, the last column that is taken. */
  const taken: number[] = [];
  for (const step of [...after.keys()].sort((a, b) => columnOf(a) - columnOf(b))) {
    const column = columnOf(step);
    let row = column === 0 ? 0 : Math.min(...(after[step] ?? []).map((need) => cells[need]?.row ?? 0));
    while ((taken[row] ?? -1) >= column) row++;
    taken[row] = reach[step] ?? column;
    cells[step] = { column, row };
  }
  return cells;
}

/** The steps column by column, each from the top. */
export function readingOrder(cells: Cell[]): number[] {
  return [...cells.entries()]
    .sort(([, a], [, b]) => a.column - b.column || a.row - b.row)
    .map(([step]) => step);
}
