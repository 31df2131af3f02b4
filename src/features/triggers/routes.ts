import type { PublicRoute } from "#core/public-route.ts";
import type { TriggerServices } from "./index.ts";

export const triggerRoutes: Array<PublicRoute<TriggerServices>> = [
  {
    name: "deliver_webhook",
    description:
      "Takes a webhook that is signed with the trigger's secret. Answers 202 if it leads to a run.",
    route: "POST /api/hooks/:id",
    anyHost: true,
    async handler({ request, params, address, triggerIntake }): Promise<Response> {
      const receipt = await triggerIntake.receive(params.id ?? "", request, address);
      // Never a failure: after a few of those, GitLab switches a webhook off.
      const isOver = ["duplicate", "ignored", "skipped"].includes(receipt.state);
      return Response.json(receipt, { status: isOver ? 200 : 202 });
    },
  },
];
