import { Plus, Webhook } from "lucide-react";
import type { ReactNode } from "react";
import { useApiList } from "#web/api/hooks.ts";
import { useQueryParams } from "#web/api/location.ts";
import { Button } from "#web/ui/button.tsx";
import { Page } from "#web/ui/page.tsx";
import { EmptyState, Loaded } from "#web/ui/states.tsx";
import { VirtualList } from "#web/ui/virtual-list.tsx";
import { TriggerDialog } from "./trigger-dialog.tsx";
import { TriggerRow, triggerTopics } from "./trigger-row.tsx";

export function ListPage(): ReactNode {
  const list = useApiList("GET /api/triggers", {}, "triggers", { live: triggerTopics });
  const [params, setParams] = useQueryParams();
  const create = (
    <Button variant="primary" icon={Plus} needs="schedule/edit" onClick={() => setParams({ new: "1" })}>
      New trigger
    </Button>
  );

  return (
    <Page title="Triggers" width="full" actions={create}>
      <Loaded query={list}>
        {(triggers) =>
          triggers.length === 0 ? (
            <EmptyState icon={Webhook} title="No triggers yet">
              With New trigger, a push to GitHub, GitLab or Forgejo, or any signed request, starts a job or a
              workflow.
            </EmptyState>
          ) : (
            <VirtualList label="Triggers" items={triggers} itemKey={({ id }) => id} onEnd={list.loadMore}>
              {(trigger) => <TriggerRow trigger={trigger} />}
            </VirtualList>
          )
        }
      </Loaded>
      {params.new && <TriggerDialog trigger={{}} onClose={() => setParams({ new: "" })} />}
    </Page>
  );
}
