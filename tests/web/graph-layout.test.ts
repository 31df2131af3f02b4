import { expect, test } from "bun:test";
import * as fc from "fast-check";
import { layOut } from "#web/ui/graph-layout.ts";

test("boxes never overlap, lines run left to right, and none passes behind a box", async () => {
  const graphs = fc
    .array(fc.array(fc.nat(), { maxLength: 3 }), { maxLength: 20 })
    .map((steps) => steps.map((needs, step) => (step === 0 ? [] : needs.map((need) => need % step))));
  await fc.assert(
    fc.property(graphs, (after) => {
      const cells = layOut(after);
      expect(new Set(cells.map(({ column, row }) => `${column} ${row}`)).size).toBe(after.length);
      for (const [step, needs] of after.entries()) {
        for (const from of needs.map((need) => cells[need])) {
          const to = cells[step];
          expect(from.column).toBeLessThan(to.column);
          const between = ({ row, column }) => row === from.row && column > from.column && column < to.column;
          expect(cells.filter(between)).toEqual([]);
        }
      }
    }),
  );
});
