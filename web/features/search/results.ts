import { Activity, CircleDot, FileText, Folder, MessageSquare, Play, Workflow } from "lucide-react";
import type { Result, ResultKind } from "#features/search/results.ts";
import { api } from "#web/api/client.ts";
import type { Command } from "#web/app/feature.ts";
import { projectCommands } from "#web/features/tracker/search.ts";
import { lookOf } from "#web/ui/badge.tsx";
import { formatRelative } from "#web/ui/format.ts";

const looks: Record<ResultKind, Pick<Command, "group" | "icon">> = {
  folders: { group: "Folders", icon: Folder },
  jobs: { group: "Run a job", icon: Play },
  workflows: { group: "Workflows", icon: Workflow },
  tasks: { group: "Tasks", icon: CircleDot },
  documents: { group: "Documents", icon: FileText },
  notes: { group: "Notes", icon: MessageSquare },
  runs: { group: "Runs", icon: Activity },
};

/** First what is found by its name, then what is found by its text. */
export async function searchAll(text: string, signal: AbortSignal): Promise<Command[]> {
  const [found, projects] = await Promise.all([
    api("GET /api/search", { query: text.slice(0, 200) }, signal),
    projectCommands(text),
  ]);
  const of = (...kinds: ResultKind[]): Command[] =>
    kinds.flatMap((kind) => found[kind].map((result) => ({ ...looks[kind], ...commandOf(result) })));
  return [...of("folders", "jobs", "workflows"), ...projects, ...of("tasks", "documents", "notes", "runs")];
}

function commandOf({ title, detail, state, at, page }: Result): Command {
  const hints = [detail, state && lookOf(state).label, at && formatRelative(Date.parse(at), Date.now())];
  return { label: title, hint: hints.filter(Boolean).join(" · "), href: page };
}
