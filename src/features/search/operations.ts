import { z } from "zod";
import { limitField } from "#core/fields.ts";
import { operationsOn } from "#core/operation.ts";
import type { SearchServices } from "./index.ts";
import type { Results } from "./search.ts";

const operation = operationsOn<SearchServices>();

export const searchOperations = [
  operation({
    name: "search",
    description:
      "The best matches among the `folders`, `jobs`, `workflows`, `tasks`, `documents`, `notes` and `runs` that you see.",
    route: "GET /api/search",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({
      query: z.string().max(200).describe("Words or their starts, a task's ref or a run's ID"),
      limit: limitField(5, 10).describe("For each kind"),
    }),
    handler: ({ query, limit }, { actor, search }): Promise<Results> => search.find(actor, query, limit),
  }),
] as const;
