import { Archive, SearchX, SquareKanban } from "lucide-react";
import type { ReactNode } from "react";
import { useQueryParams } from "#web/api/location.ts";
import { Button } from "#web/ui/button.tsx";
import { EmptyState } from "#web/ui/states.tsx";
import { groupingNames, useView } from "./view.ts";

const noFilters = Object.fromEntries(
  [...groupingNames, "tag", "due", "readiness", "q"].map((name) => [name, undefined]),
);

export function NoTasks({ start }: { start: ReactNode }): ReactNode {
  const [, setParams] = useQueryParams();
  const { isFiltered, place, list } = useView();
  if (isFiltered) {
    return (
      <EmptyState
        icon={SearchX}
        title="No task matches"
        action={<Button onClick={() => setParams(noFilters)}>Clear the filters</Button>}
      >
        Try fewer words or filters.
      </EmptyState>
    );
  }
  return place === "archive" ? (
    <EmptyState icon={Archive} title="Nothing is archived">
      Archive tasks to take them off the board and keep them.
    </EmptyState>
  ) : (
    <EmptyState icon={SquareKanban} title={list ? `No tasks in ${list.name}` : "No tasks yet"} action={start}>
      Create one, import some, or have an agent plan them over MCP.
    </EmptyState>
  );
}
