import { useMemo } from "react";
import type { Card } from "#features/tasks/board.ts";
import type { ListView } from "#features/tasks/operations/lists.ts";
import type { InputOf } from "#web/api/client.ts";
import { useQueryParams } from "#web/api/location.ts";
import { dayFromNow } from "../properties/days.ts";
import { type Choice, choiceOf, type Options, useOptions } from "../properties/options.tsx";
import { type Changes, type Field, properties } from "../properties/properties.ts";
import { type Cards, wholeBoard } from "./cards.ts";

/** What the page's link says: which tasks to show, and how. */

export type Grouping = ListView["defaultBoardGroupBy"];
type BoardInput = Omit<InputOf<"GET /api/projects/:projectId/board">, "projectId">;

/** Each is a value of `?group=`, and a filter of its own name: `?status=To Do,Done`. */
export const groupings: Record<Grouping, { field: Field; filter: keyof BoardInput }> = {
  status: { field: "status", filter: "statuses" },
  priority: { field: "priority", filter: "priorities" },
  assignee: { field: "assignee", filter: "assignees" },
  agent: { field: "agentId", filter: "agents" },
  type: { field: "taskTypeKey", filter: "types" },
  label: { field: "label", filter: "labels" },
};

export const groupingNames = Object.keys(groupings) as Grouping[];

export const groupingLabel = (grouping: Grouping): string => properties[groupings[grouping].field].label;

/** The values of `?due=`. */
export const dueSpans = [
  { value: "overdue", label: "Before today", days: -1 },
  { value: "today", label: "By today", days: 0 },
  { value: "week", label: "Within a week", days: 7 },
];

/** The values of `?readiness=`. */
export const readinesses = [
  { value: "ready", label: "Ready to start" },
  { value: "blocked", label: "Blocked by a task" },
] as const;

export const idOf = ({ id, value }: Choice): string => id ?? value;

// A tag may hold a comma.
export const splitValues = (text = ""): string[] =>
  text ? text.split(",").map((value) => value.replace(/%2C|%25/g, decodeURIComponent)) : [];

export const joinValues = (values: string[]): string =>
  values.map((value) => value.replace(/[,%]/g, encodeURIComponent)).join(",");

export interface View {
  place: "active" | "archive" | "trash";
  list: ListView | undefined;
  layout: "board" | "list";
  grouping: Grouping;
  /** The chosen IDs of each filter. */
  filters: Record<Grouping, string[]>;
  /** What to ask the server. */
  input: BoardInput;
  isFiltered: boolean;
  /** What a new task needs in order to show here. */
  defaults: Changes;
}

function readView(params: Record<string, string | undefined>, options: Options): View {
  const place = params.show === "archive" || params.show === "trash" ? params.show : "active";
  const list = options.lists.find(({ ref }) => ref === params.list);
  const layout = params.view ?? list?.defaultViewMode ?? (place === "active" ? "board" : "list");
  const days = dueSpans.find(({ value }) => value === params.due)?.days;
  const narrowing: BoardInput = {
    query: params.q?.slice(0, 500),
    tags: params.tag ? splitValues(params.tag) : undefined,
    dueBy: days === undefined ? undefined : dayFromNow(days),
    readiness: readinesses.find(({ value }) => value === params.readiness)?.value,
  };
  const defaults: Changes = list && !list.archivedAt ? { list: list.ref } : {};
  const filters = {} as View["filters"];
  for (const name of groupingNames) {
    const { field, filter } = groupings[name];
    const choices = options.choices[field];
    // A link may name a label that has since been deleted.
    const ids = splitValues(params[name]).filter(
      (id) => name === "assignee" || choices.some((one) => idOf(one) === id),
    );
    filters[name] = ids;
    if (ids.length > 0) Object.assign(narrowing, { [filter]: ids });
    const only = ids.length === 1 && choices.find((choice) => idOf(choice) === ids[0]);
    if (only && !only.isRetired) defaults[field] = only.value;
  }
  return {
    place,
    list,
    layout: layout === "list" ? "list" : "board",
    grouping: groupingNames.find((name) => name === params.group) ?? list?.defaultBoardGroupBy ?? "status",
    filters,
    input: {
      ...narrowing,
      listId: list?.listId,
      archived: place === "archive",
      topLevel: params.subtasks === "hide",
    },
    isFiltered: Object.values(narrowing).some(Boolean),
    defaults,
  };
}

export function useView(): View {
  const [params] = useQueryParams();
  const options = useOptions();
  return useMemo(() => readView(params, options), [params, options]);
}

/** A column of the board, or a part of the list. */
export interface Group extends Choice {
  cards: Card[];
  /** Whether it may go on past its cards, and how long it then is, if that is known. */
  isCut: boolean;
  total: number | undefined;
}

/** Empty groups stay, as places to drop a card, unless they take none or a filter rules them out. */
export function groupCards({ cards, cut }: Cards, { grouping, filters }: View, options: Options): Group[] {
  const { field } = groupings[grouping];
  const byValue = Map.groupBy(cards, (card) => card[field] ?? "");
  const wanted = filters[grouping];
  const listed = options.choices[field].filter(
    (choice) =>
      byValue.has(choice.value) ||
      (!choice.isRetired && (wanted.length === 0 || wanted.includes(idOf(choice)))),
  );
  const unlisted = [...byValue.keys()].filter((value) => !listed.some((choice) => choice.value === value));
  return [...listed, ...unlisted.map((value) => choiceOf(options, field, value))].map((choice) => ({
    ...choice,
    cards: byValue.get(choice.value) ?? [],
    isCut: cut.has(choice.value) || cut.has(wholeBoard),
    total: cut.get(choice.value),
  }));
}
