import { setImmediate as nextTurn } from "node:timers/promises";
import { and, eq, isNull, sql } from "drizzle-orm";
import { limitedBody } from "#core/body.ts";
import { invalid } from "#core/errors.ts";
import type { TaskDeps, TaskServices } from "#features/tasks/index.ts";
import { type Task, tasks } from "#features/tasks/tables.ts";
import type { ProjectAccess } from "#features/tasks/tasks.ts";
import type { Status } from "#features/tasks/values.ts";
import type { Edit } from "#features/tasks/writer.ts";
import { mebibyte } from "#lib/bytes.ts";
import { once } from "#lib/once.ts";
import { shorten } from "#lib/shorten.ts";
import { linkBlockers } from "./blockers.ts";
import { type DateOrder, provenOrder } from "./dates.ts";
import { type Destination, type Draft, descriptionOf, drafter } from "./drafts.ts";
import { linkParents, rowFinder } from "./family.ts";
import { type ImportPreview, summarize } from "./preview.ts";
import type { ColumnChoices, Row } from "./sheet.ts";

export interface ImportOptions {
  listId?: string;
  encoding: string;
  dateOrder?: DateOrder;
  columns: ColumnChoices;
  statuses: Record<string, Status>;
}

interface Plan {
  drafts: Draft[];
  preview: ImportPreview;
}

const sizeLimit = 32 * mebibyte;
const sliceSize = 100;

/** Makes tasks from a CSV file. Every row is checked before the first is written. */
export class TaskImporter {
  private readonly importedAs = once(() =>
    this.deps.db
      .select()
      .from(tasks)
      .where(
        and(
          eq(tasks.projectId, sql.placeholder("projectId")),
          eq(tasks.importKey, sql.placeholder("key")),
          isNull(tasks.deletedAt),
        ),
      )
      .prepare(),
  );

  constructor(private readonly deps: TaskDeps & TaskServices) {}

  async preview(access: ProjectAccess, request: Request, options: ImportOptions): Promise<ImportPreview> {
    return (await this.plan(access, request, options)).preview;
  }

  /** Writes in slices, so that other requests get their turns. After a cut, the same file brings in the rest. */
  async run(access: ProjectAccess, request: Request, options: ImportOptions): Promise<ImportPreview> {
    const { drafts, preview } = await this.plan(access, request, options);
    if (preview.errors.length > 0) {
      const first = preview.errors.slice(0, 5).map(({ row, message }) => `row ${row}: ${message}`);
      throw invalid(`nothing was imported; ${first.join("; ")}`);
    }
    if (drafts.some(({ fields }) => fields.status === "Done")) this.deps.taskHooks.importingDone.emit(access);
    for await (const slice of slices(drafts)) {
      this.deps.taskWriter.write(access, (edit) => {
        for (const draft of slice) if (!this.existing(access, draft)) this.insert(access, edit, draft);
      });
    }
    return preview;
  }

  private async plan(access: ProjectAccess, request: Request, options: ImportOptions): Promise<Plan> {
    const { decode, readSheet } = await import("./sheet.ts");
    const bytes = await new Response(limitedBody(request, sizeLimit)).arrayBuffer();
    const { columns, rows } = await readSheet(decode(bytes, options.encoding), options.columns);

    const errors: ImportPreview["errors"] = [];
    const complain = (row: number, message: string): unknown =>
      errors.push({ row, message: shorten(message, 300) });
    const draftOf = drafter(this.destination(access, rows, options));
    const keyOf = importKeys();
    const read: Draft[] = [];
    const fresh = new Set<Draft>();
    for await (const slice of slices(rows)) {
      for (const row of slice) {
        try {
          read.push(draftOf(row));
        } catch (error) {
          complain(row.number, (error as Error).message);
          continue;
        }
        const draft = read.at(-1) as Draft;
        draft.fields.importKey = keyOf(row);
        if (!this.existing(access, draft)) fresh.add(draft);
      }
    }

    const named = rowFinder(read);
    const ordered = await linkBlockers(linkParents(read, named, complain), named, complain);
    const drafts = ordered.filter((draft) => fresh.has(draft));
    const skipped = read.length - fresh.size;
    return {
      drafts,
      preview: { columns, skipped, errors: errors.slice(0, 100), ...summarize(drafts, this.deps.users) },
    };
  }

  private destination({ project }: ProjectAccess, rows: Row[], options: ImportOptions): Destination {
    const { taskSettings, taskLists, taskLabels, taskTypes, projectSettings, projectAgents } = this.deps;
    const dates = rows.flatMap(({ cells }) => [...(cells.dueDate ?? []), ...(cells.created ?? [])]);
    return {
      statuses: taskSettings.enabledStatuses(project.id),
      lists: taskLists.matching(project.id, false),
      labels: taskLabels.all(project.id),
      types: taskTypes.all([project.organizationId]),
      owners: projectSettings.members(project.id).map(({ userId, name }) => ({ id: userId, name })),
      agents: projectAgents.list(project.id),
      listId: options.listId && taskLists.requireActive(project.id, options.listId).id,
      statusChoices: options.statuses,
      dateOrder: options.dateOrder ?? provenOrder(dates),
    };
  }

  private existing({ project }: ProjectAccess, draft: Draft): Task | undefined {
    return this.importedAs().get({ projectId: project.id, key: draft.fields.importKey });
  }

  private insert(access: ProjectAccess, edit: Edit, draft: Draft): void {
    const parent = draft.parent && this.existing(access, draft.parent);
    const place = parent && {
      parentId: parent.id,
      listId: parent.listId,
      archivedAt: parent.archivedAt ?? draft.fields.archivedAt,
    };
    const blockers = draft.blockers.flatMap((blocker) => this.existing(access, blocker) ?? []);
    const task = edit.insert(
      { ...draft.fields, description: descriptionOf(draft) || null, ...place },
      blockers,
    );
    for (const comment of draft.comments) this.deps.taskComments.add(access.actor, task, comment);
  }
}

async function* slices<T>(items: T[]): AsyncGenerator<T[]> {
  for (let start = 0; start < items.length; start += sliceSize) {
    yield items.slice(start, start + sliceSize);
    await nextTurn();
  }
}

/** A row is known again by its ID and name or, lacking an ID, by its cells but the blockers. Twins in one file are counted. */
function importKeys(): (row: Row) => string {
  const seen = new Map<string, number>();
  return ({ cells }) => {
    const identity = cells.id ? [cells.id, cells.name] : { ...cells, blockedBy: undefined };
    const hash = Bun.CryptoHasher.hash("sha256", JSON.stringify(identity), "base64url").slice(0, 22);
    const count = (seen.get(hash) ?? 0) + 1;
    seen.set(hash, count);
    return `${hash}.${count}`;
  };
}
