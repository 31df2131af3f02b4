import type { UseQueryResult } from "@tanstack/react-query";
import type { ApiError, OutputOf } from "#web/api/client.ts";
import { useApi } from "#web/api/hooks.ts";

const route = "GET /api/folder-outline";

export function useOutline(): UseQueryResult<OutputOf<typeof route>, ApiError> {
  return useApi(route, {}, { live: ["folders"] });
}
