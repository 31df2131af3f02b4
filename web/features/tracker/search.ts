import { Plus, SquareKanban } from "lucide-react";
import { apiAll, queryClient } from "#web/api/hooks.ts";
import type { Command } from "#web/app/feature.ts";
import { matching } from "#web/ui/match.ts";

const route = "GET /api/projects";

/** For the palette: opening a project, and a new task in it. The project that is open comes first. */
export async function projectCommands(text: string): Promise<Command[]> {
  const { projects } = await queryClient.fetchQuery({
    queryKey: [route, {}, "all"],
    queryFn: () => apiAll(route, {}, "projects"),
    meta: { live: ["projects"] },
    staleTime: 10_000,
  });
  const isOpen = (path: string): number => Number(`${location.pathname}/`.includes(`${path}/`));
  const nearest = projects.toSorted((a, b) => isOpen(b.path) - isOpen(a.path));
  const commands = nearest.flatMap(({ name, key, path, role }): Command[] => {
    const open = { group: "Projects", icon: SquareKanban, label: name, hint: key, href: path };
    const create = { ...open, icon: Plus, label: `New task in ${name}`, href: `${path}?new=task` };
    return role === "viewer" ? [open] : [open, create];
  });
  return matching(commands, text, ({ label, hint }) => `${label} ${hint}`).slice(0, 5);
}
