import { type UseQueryResult, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import type { BoardPage, Card } from "#features/tasks/board.ts";
import type { Status } from "#features/tasks/values.ts";
import { type ApiError, api, type InputOf } from "#web/api/client.ts";
import { queryClient, queryOptions } from "#web/api/hooks.ts";
import { useProject } from "../frame/project.ts";
import { useWithPending } from "../properties/edits.ts";
import type { View } from "./view.ts";

// A board of any size opens with its first page. Grouped by status, each column then loads only as far as it
// is scrolled. No index serves the other groupings, so they load on in board order, behind the first page.

const route = "GET /api/projects/:projectId/board";
type Input = InputOf<typeof route>;

/** A stretch of cards that loads on its own is a status, or else this. */
export const wholeBoard = "*";

export interface Cards {
  cards: Card[];
  /** The stretches that go on past their cards, with their lengths where no filter hides those. */
  cut: ReadonlyMap<string, number | undefined>;
}

export interface LoadedCards extends Cards {
  query: UseQueryResult<Cards, ApiError>;
  /** Whether the whole board has loaded as far as it does unasked. */
  isCapped: boolean;
  loadMore(stretch: string): void;
  loadAll(): Promise<Card[]>;
}

/** How many cards to load of each stretch, at least. */
type Depths = Record<string, number>;

const firstDepth = 60;
const pageSize = 500;
const mostLoaded = 50_000;
const nothing: Cards = { cards: [], cut: new Map() };

async function readOn(
  input: Input,
  from: string,
  wanted: number,
  signal: AbortSignal,
): Promise<{ cards: Card[]; isCut: boolean }> {
  const cards: Card[] = [];
  let cursor: string | null = from;
  while (cursor && cards.length < wanted) {
    const page: BoardPage = await api(route, { ...input, cursor, limit: Math.min(wanted, pageSize) }, signal);
    cards.push(...page.cards);
    cursor = page.cursor;
  }
  return { cards, isCut: cursor !== null };
}

async function readCards(view: View, input: Input, depths: Depths, signal: AbortSignal): Promise<Cards> {
  const { cards, cursor, total, totals } = await api(route, input, signal);
  if (!cursor) return { ...nothing, cards };
  const isCounted = !view.isFiltered && !input.topLevel;
  const stretches = view.grouping === "status" ? Object.entries(totals) : [[wholeBoard, total] as const];
  const cut = new Map<string, number | undefined>();
  const rests = await Promise.all(
    stretches.map(async ([name, length]) => {
      const statuses = name === wholeBoard ? input.statuses : [name as Status];
      const had = cards.filter(({ status }) => statuses?.includes(status) ?? true).length;
      if (had === length) return [];
      const wanted = Math.max(depths[name] ?? firstDepth, depths[wholeBoard] ?? 0) - had;
      const rest = await readOn({ ...input, statuses }, cursor, wanted, signal);
      if (rest.isCut) cut.set(name, isCounted ? length : undefined);
      return rest.cards;
    }),
  );
  // A task that moves between two of these answers may be in both.
  return { cards: [...new Map(cards.concat(...rests).map((card) => [card.refId, card])).values()], cut };
}

/** The cards of the view, with the changes that are on their way to the server. */
export function useCards(view: View): LoadedCards {
  const { projectId } = useProject();
  const input = { projectId, ...view.input };
  const shown = JSON.stringify([input, view.grouping === "status"]);
  const [asked, setAsked] = useState({ shown, depths: {} as Depths });
  const depths = asked.shown === shown ? asked.depths : {};
  const reading = (some: Depths) => ({
    queryKey: [route, shown, some],
    queryFn: ({ signal }: { signal: AbortSignal }) => readCards(view, input, some, signal),
    // Every step of a scroll would otherwise stay in memory.
    ...(Object.keys(some).length > 0 && { gcTime: 0 }),
    ...queryOptions({
      live: [`tasks/${projectId}`],
      keepPrevious: true,
      enabled: view.place !== "trash",
      // A long board is costly to read again, so it rests for longer.
      rest: Math.min(Math.max(0, ...Object.values(some)) / 10, 2000),
    }),
  });
  const query = useQuery<Cards, ApiError>(reading(depths));
  const { cards, cut } = query.data ?? nothing;

  function loadMore(stretch: string): void {
    if (query.isPlaceholderData || query.isError) return;
    const had = cards.filter(({ status }) => stretch === wholeBoard || status === stretch).length;
    const depth =
      stretch === wholeBoard ? (depths[stretch] ?? 0) + mostLoaded : Math.max(2 * had, had + pageSize);
    if (depth > (depths[stretch] ?? 0)) setAsked({ shown, depths: { ...depths, [stretch]: depth } });
  }

  async function loadAll(): Promise<Card[]> {
    if (cut.size === 0) return cards;
    const all = { [wholeBoard]: mostLoaded, ...depths };
    setAsked({ shown, depths: all });
    return (await queryClient.ensureQueryData(reading(all))).cards;
  }

  useEffect(() => {
    if (cut.has(wholeBoard) && !depths[wholeBoard]) loadMore(wholeBoard);
  });
  const isCapped = cut.has(wholeBoard) && cards.length >= mostLoaded;
  return { cards: useWithPending(cards), cut, query, isCapped, loadMore, loadAll };
}
