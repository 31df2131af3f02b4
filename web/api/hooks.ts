import {
  keepPreviousData,
  QueryCache,
  QueryClient,
  type UseMutationResult,
  type UseQueryResult,
  useInfiniteQuery,
  useMutation,
  useQuery,
} from "@tanstack/react-query";
import { useMemo } from "react";
import { toast } from "#web/ui/toast.tsx";
import { type ApiError, type ApiRoute, api, type InputOf, type OutputOf, type ReadRoute } from "./client.ts";

export const meKey = ["GET /api/me", {}] as const;

export const queryClient: QueryClient = new QueryClient({
  queryCache: new QueryCache({
    onError(error, query): void {
      // Asking who is signed in fails in turn, which brings up the sign-in page.
      if ((error as ApiError).code === "unauthorized" && query.queryKey[0] !== meKey[0]) {
        void queryClient.invalidateQueries({ queryKey: meKey });
      }
    },
  }),
  defaultOptions: {
    queries: {
      retry: (failures, error) => (error as ApiError).code === "offline" && failures < 3,
      // A browser without a network still reaches a server on its own machine.
      networkMode: "always",
      refetchOnWindowFocus: (query) => !query.meta?.live,
    },
    mutations: { networkMode: "always" },
  },
});

export interface ReadOptions {
  /** Events that make the answer stale: a topic such as `runs`, or one thing of it, `runs/ID`. */
  live?: string[];
  enabled?: boolean;
  /** Shows the last answer while the next loads, as for a filter being typed. */
  keepPrevious?: boolean;
  /** Asks again every so many milliseconds, for what changes without an event. */
  every?: number;
  /** For a costly answer: events refresh it at most once in this many milliseconds. */
  rest?: number;
}

export function queryOptions({ live, enabled, keepPrevious, every, rest }: ReadOptions): object {
  return {
    meta: { live, rest },
    enabled,
    refetchInterval: every,
    ...(keepPrevious && { placeholderData: keepPreviousData }),
  };
}

export function useApi<R extends ReadRoute>(
  route: R,
  input: InputOf<R>,
  options: ReadOptions = {},
): UseQueryResult<OutputOf<R>, ApiError> {
  return useQuery<OutputOf<R>, ApiError>({
    queryKey: [route, input],
    queryFn: ({ signal }) => api(route, input, signal),
    ...queryOptions(options),
  });
}

function itemsOf<Page, Field extends keyof Page>(page: Page, field: Field): Array<ItemOf<Page[Field]>> {
  return page[field] as Array<ItemOf<Page[Field]>>;
}

/** Follows a list's cursor to its end, and gives all its pages as one. */
export async function apiAll<R extends ReadRoute>(
  route: R,
  input: InputOf<R>,
  field: keyof OutputOf<R>,
  signal?: AbortSignal,
): Promise<OutputOf<R>> {
  const page = await api(route, input, signal);
  const { cursor } = page as { cursor?: string | null };
  if (!cursor) return page;
  const rest = await apiAll(route, { ...(input as object), cursor } as InputOf<R>, field, signal);
  return {
    ...(rest as object),
    [field]: [page, rest].flatMap((part) => itemsOf<OutputOf<R>, typeof field>(part, field)),
  } as OutputOf<R>;
}

/** `useApi` for a list that is needed whole: it follows `cursor`, and joins the arrays named `field`. */
export function useApiAll<R extends ReadRoute>(
  route: R,
  input: InputOf<R>,
  field: keyof OutputOf<R>,
  options: ReadOptions = {},
): UseQueryResult<OutputOf<R>, ApiError> {
  return useQuery<OutputOf<R>, ApiError>({
    queryKey: [route, input, "all"],
    queryFn: ({ signal }) => apiAll(route, input, field, signal),
    ...queryOptions(options),
  });
}

export interface PagedList<Item, Page> {
  /** The items of every page so far. */
  data: Item[] | undefined;
  error: ApiError | null;
  refetch(): unknown;
  /** For what a page holds beside its items, such as a total. */
  firstPage: Page | undefined;
  /** Fetches the next page; undefined after the last. */
  loadMore: (() => void) | undefined;
}

type ItemOf<List> = List extends ReadonlyArray<infer Item> ? Item : never;

/** A list that pages by `cursor`. `field` names the answer's array, such as `"runs"`. */
export function useApiList<R extends ReadRoute, Field extends keyof OutputOf<R>>(
  route: R,
  input: InputOf<R>,
  field: Field,
  options: ReadOptions = {},
): PagedList<ItemOf<OutputOf<R>[Field]>, OutputOf<R>> {
  const { data, error, refetch, hasNextPage, fetchNextPage, isFetching } = useInfiniteQuery<
    OutputOf<R>,
    ApiError
  >({
    queryKey: [route, input, "pages"],
    queryFn: ({ pageParam, signal }) =>
      api(route, { ...(input as object), cursor: pageParam } as InputOf<R>, signal),
    initialPageParam: undefined,
    getNextPageParam: (page) => (page as { cursor?: string | null }).cursor,
    ...queryOptions(options),
  });
  const items = useMemo(
    () => data?.pages.flatMap((page) => itemsOf<OutputOf<R>, Field>(page, field)),
    [data, field],
  );
  const loadMore = (): void => {
    if (!isFetching && !error) void fetchNextPage();
  };
  return {
    data: items,
    error,
    refetch,
    firstPage: data?.pages[0],
    loadMore: hasNextPage ? loadMore : undefined,
  };
}

export interface Action<Input, Output> extends Omit<UseMutationResult<Output, ApiError, Input>, "mutate"> {
  mutate(input: Input, then?: { onSuccess?(output: Output): unknown }): void;
}

/**
 * A write. `mutate` shows a refusal as a toast; `mutateAsync` throws it, for a `Form` to show in
 * place. Success shows `done`, and refreshes the open queries that no event would.
 */
export function useAction<R extends ApiRoute>(
  route: R,
  { done }: { done?: string } = {},
): Action<InputOf<R>, OutputOf<R>> {
  const mutation = useMutation<OutputOf<R>, ApiError, InputOf<R>>({
    mutationFn: (input) => api(route, input),
    onSuccess(): void {
      if (done) toast(done);
      void queryClient.invalidateQueries({ predicate: (query) => !query.meta?.live });
    },
  });
  return {
    ...mutation,
    // The library drops a call's own callbacks with its component, which a deletion's event may remove first.
    mutate: (input, { onSuccess } = {}) => void mutation.mutateAsync(input).then(onSuccess, toast.error),
  };
}
