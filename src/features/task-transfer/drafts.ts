import { distinctTags } from "#features/tasks/edits.ts";
import type { Label, TaskList } from "#features/tasks/tables.ts";
import type { TaskType } from "#features/tasks/task-types.ts";
import { limits, type Status } from "#features/tasks/values.ts";
import type { Changes } from "#features/tasks/writer.ts";
import { now } from "#lib/time.ts";
import { type DateOrder, readDate } from "./dates.ts";
import type { Row } from "./sheet.ts";
import { builtInTypeOf, type Field, plain, priorityOf, statusOf } from "./vocabulary.ts";

/** What a project has, for the cells of a file to be matched against. */
export interface Destination {
  statuses: Status[];
  /** The active ones. */
  lists: TaskList[];
  labels: Label[];
  types: TaskType[];
  /** Users and agents, each with a name and an ID. */
  owners: Named[];
  agents: Named[];
  /** The list for all tasks, when the caller chose one. */
  listId: string | undefined;
  /** By the value in the file; overrides what it is taken to mean. */
  statusChoices: Record<string, Status>;
  dateOrder: DateOrder | undefined;
}

interface Named {
  id: string;
  name: string;
}

/** A task that is yet to be made. */
export interface Draft {
  row: Row;
  fields: Changes & { name: string; listId: string };
  comments: string[];
  /** Values that mean nothing here. They go at the end of the description, so that none is lost. */
  unmatched: Array<[Field, string]>;
  parent?: Draft;
  blockers: Draft[];
}

const blanks = new Set(["", "na", "none", "null", "unassigned", "no", "false", "0"]);

export const isBlank = (cell: string): boolean => blanks.has(plain(cell));

/** Gives the function that turns a row into a draft, and throws an Error that says what is wrong with it. */
export function drafter(destination: Destination): (row: Row) => Draft {
  const { statuses, lists, statusChoices, dateOrder } = destination;
  const list = finder(lists, (one) => [one.ref, one.name]);
  const label = finder(destination.labels, ({ name }) => [name]);
  const type = finder(destination.types, ({ key, name }) => [key, name]);
  const owner = finder(destination.owners, ({ name }) => [name]);
  const agent = finder(destination.agents, ({ name }) => [name]);
  const enabled = (status: Status | undefined): Status | undefined =>
    status && statuses.includes(status) ? status : undefined;
  const usualList = lists.find(({ isDefault }) => isDefault) as TaskList;

  return (row) => {
    const { cells } = row;
    const unmatched: Draft["unmatched"] = [];

    /** The meaning of a field's first cell; one with none is set aside. */
    function read<T>(field: Field, meaning: (cell: string) => T | undefined): T | undefined {
      const cell = cells[field]?.[0];
      if (cell === undefined) return undefined;
      const value = isBlank(cell) ? null : meaning(cell);
      if (value === undefined) unmatched.push([field, cell]);
      return value ?? undefined;
    }

    const name = cells.name?.[0]?.replace(/\s+/g, " ");
    if (!name) throw new Error("it has no name for the task");
    if (name.length > limits.nameLength) throw new Error(`its name is over ${limits.nameLength} characters`);
    const description = cells.description?.join("\n\n");
    if (Number(description?.length) > limits.descriptionLength) {
      throw new Error(`its description is over ${limits.descriptionLength} characters`);
    }

    const status = read("status", (cell) =>
      enabled(Object.hasOwn(statusChoices, cell) ? statusChoices[cell] : statusOf(cell)),
    );
    const labelId = label(cells.label?.[0] ?? "")?.id;
    const tags = [...(cells.tags ?? []), ...(cells.label ?? []).slice(labelId ? 1 : 0)].flatMap((cell) =>
      cell.split(/[,;]/),
    );
    const created = read("created", (cell) => readDate(cell, dateOrder));
    const isBacklog = plain(cells.status?.[0] ?? "") === "backlog";
    const fields = {
      name,
      description,
      status: status ?? enabled(statusOf(cells.statusCategory?.[0] ?? "")),
      priority: read("priority", priorityOf),
      typeKey: read("type", (cell) => type(cell)?.key ?? builtInTypeOf(cell)),
      assigneeId: read("assignee", (cell) => owner(cell) ?? owner(cell.replace(/@.*/s, "")))?.id,
      agentId: read("agent", agent)?.id,
      labelId,
      tags: distinctTags(tags.flatMap((tag) => usableTag(tag.trim(), unmatched))),
      dueDate: read("dueDate", (cell) => readDate(cell, dateOrder)),
      createdAt: created && `${created}T00:00:00.000Z`,
      archivedAt: read("archived", now),
      listId:
        destination.listId ??
        (read("list", list) ?? (isBacklog ? list("BACKLOG") : undefined) ?? usualList).id,
    };
    return { row, fields, comments: cells.comment ?? [], unmatched, blockers: [] };
  };
}

function usableTag(tag: string, unmatched: Draft["unmatched"]): string[] {
  if (tag.length > limits.tagLength) unmatched.push(["tags", tag]);
  return tag && tag.length <= limits.tagLength ? [tag] : [];
}

/** Finds a thing by any of its names, however it is spelled, unless two things share the spelling. */
function finder<T>(things: T[], namesOf: (thing: T) => string[]): (cell: string) => T | undefined {
  const pairs = things.flatMap((thing) =>
    [...new Set(namesOf(thing).map(plain))].map((name) => ({ name, thing })),
  );
  const byName = Map.groupBy(pairs, ({ name }) => name);
  return (cell) => {
    const [found, twin] = (cell && byName.get(plain(cell))) || [];
    return twin ? undefined : found?.thing;
  };
}

export function descriptionOf({ fields, unmatched }: Draft): string {
  const rest = unmatched.map(([field, value]) => `Imported ${field}: ${value}`);
  return [fields.description, ...rest].filter(Boolean).join("\n\n");
}
