import { KeyRound, Pause } from "lucide-react";
import type { ReactNode } from "react";
import { useParams } from "wouter";
import type { Trigger } from "#features/triggers/views.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { folderLabel } from "#web/features/folders/paths.ts";
import { PauseEditDelete, scheduleNeeds } from "#web/features/schedules/actions.tsx";
import { targetFacts, titleOf } from "#web/features/schedules/target.tsx";
import { Badge } from "#web/ui/badge.tsx";
import { Button } from "#web/ui/button.tsx";
import { Code, CopyField } from "#web/ui/code.tsx";
import { confirm } from "#web/ui/confirm.tsx";
import { count, sentence } from "#web/ui/format.ts";
import { Facts } from "#web/ui/layout.tsx";
import { Page, Section } from "#web/ui/page.tsx";
import { Loaded, Notice } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import { Deliveries } from "./deliveries.tsx";
import { showSecret } from "./secret-dialog.tsx";
import { senders } from "./senders.ts";
import { TriggerDialog } from "./trigger-dialog.tsx";

export function TriggerPage(): ReactNode {
  const { id = "" } = useParams();
  const query = useApi("GET /api/triggers/:id", { id }, { live: [`triggers/${id}`] });
  const trigger = query.error ? undefined : query.data;

  return (
    <Page
      title={trigger ? titleOf(trigger) : "Trigger"}
      crumbs={[{ label: "Triggers", href: "/triggers" }]}
      badge={trigger?.paused && <Badge icon={Pause}>Paused</Badge>}
      actions={trigger && <Actions trigger={trigger} />}
    >
      <Loaded query={query}>
        {(trigger) => (
          <>
            {trigger.refusals && (
              <Notice tone="warning" title={`${count(trigger.refusals.count, "request")} refused`}>
                <span>
                  The last, <Time value={trigger.refusals.lastAt} />: {sentence(trigger.refusals.lastReason)}
                </span>
              </Notice>
            )}
            <Overview trigger={trigger} />
            <Deliveries triggerId={id} />
          </>
        )}
      </Loaded>
    </Page>
  );
}

function Actions({ trigger }: { trigger: Trigger }): ReactNode {
  const { id, paused } = trigger;
  const update = useAction("PATCH /api/triggers/:id");
  const remove = useAction("DELETE /api/triggers/:id", { done: "Deleted the trigger" });
  return (
    <PauseEditDelete
      noun="trigger"
      loss="Its link stops working, and its deliveries go with it. The runs that it started stay."
      paused={paused}
      needs={scheduleNeeds}
      editor={(close) => <TriggerDialog trigger={trigger} onClose={close} />}
      onPause={(paused) => update.mutate({ id, paused })}
      onDelete={() => remove.mutate({ id }, { onSuccess: () => navigate("/triggers") })}
    />
  );
}

const patterns = (list: string[]): ReactNode => list.length > 0 && <Code>{list.join(", ")}</Code>;

function Overview({ trigger }: { trigger: Trigger }): ReactNode {
  const { id, sender, events, branches, tags, forks, pull, hookUrl, user, secretUser } = trigger;
  const replace = useAction("PUT /api/triggers/:id/secret");

  async function askToReplace(): Promise<void> {
    const description = "The sender is refused until it has the new one, and the trigger then runs as you.";
    if (await confirm({ title: "Replace the secret?", description, action: "Replace" }))
      replace.mutate({ id }, { onSuccess: showSecret });
  }

  const action = (
    <Button size="sm" icon={KeyRound} needs="schedule/edit" onClick={askToReplace}>
      Replace the secret
    </Button>
  );
  return (
    <Section title={senders[sender].label} actions={action}>
      <Facts
        facts={{
          ...targetFacts(trigger),
          "Bounded by": secretUser !== user && `The rights of ${secretUser}, who set the secret`,
          "Pulls first": pull && folderLabel(pull),
          Events: patterns(events),
          Branches: patterns(branches) || (sender !== "generic" && "The default branch"),
          Tags: patterns(tags),
          Forks: forks && "Their pull requests are taken",
        }}
      />
      <CopyField label="Link" value={hookUrl} />
    </Section>
  );
}
