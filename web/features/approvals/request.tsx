import { Check, X } from "lucide-react";
import { type ReactNode, useState } from "react";
import type { ApprovalView } from "#features/approvals/approvals.ts";
import { useAction, useApi } from "#web/api/hooks.ts";
import type { RunSlot } from "#web/app/feature.ts";
import { Button } from "#web/ui/button.tsx";
import { Code } from "#web/ui/code.tsx";
import { FormDialog } from "#web/ui/dialog.tsx";
import { Diff } from "#web/ui/diff.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { sentence } from "#web/ui/format.ts";
import { Card, Facts, Inline, Stack, Text } from "#web/ui/layout.tsx";
import { Notice } from "#web/ui/states.tsx";
import { Time } from "#web/ui/time.tsx";
import styles from "./request.module.css";

export function ApprovalRequest({ run }: RunSlot): ReactNode {
  const approval = useApi(
    "GET /api/runs/:id/approval",
    { id: run.id },
    { live: [`runs/${run.id}`, "folders"] },
  ).data?.approval;
  if (!approval) return null;
  if (run.state === "awaiting_approval") return <Pending run={run} approval={approval} />;
  const { decision } = approval;
  return (
    decision?.approved && (
      <Text muted>
        Approved by {decision.by} <Time value={decision.at} />
      </Text>
    )
  );
}

function Pending({ run, approval }: RunSlot & { approval: ApprovalView }): ReactNode {
  const approve = useAction("POST /api/runs/:id/approve");
  const refuse = useAction("POST /api/runs/:id/refuse");
  const [isRefusing, setRefusing] = useState(false);
  const { id, user, name, reason, args } = run;
  const { branch, commit, refusal, voided, source, changes } = approval;
  const barred = refusal !== null && sentence(refusal);

  return (
    <Card padded>
      <Stack>
        <Text strong>
          {user} asks to run {name}
          {branch && ` on the branch ${branch}`}
        </Text>
        <Facts
          facts={{
            Why: reason ?? "No reason given",
            Arguments:
              args.length > 0 ? <Code>{args.map((arg) => JSON.stringify(arg)).join(" ")}</Code> : "None",
            Commit: commit ? <Code>{commit.slice(0, 12)}</Code> : "None",
          }}
        />
        {source && <Changes source={source} />}
        {changes.map((change) => (
          <OtherChange key={"file" in change ? change.file : change.hidden} change={change} />
        ))}
        {voided && <Notice tone="warning">{sentence(voided)}</Notice>}
        <Inline>
          <Button
            variant="primary"
            icon={Check}
            busy={approve.isPending}
            disabledReason={barred || (voided !== null && sentence(voided))}
            onClick={() => approve.mutate({ id })}
          >
            Approve
          </Button>
          <Button icon={X} disabledReason={barred} onClick={() => setRefusing(true)}>
            Refuse
          </Button>
        </Inline>
      </Stack>
      {isRefusing && (
        <FormDialog
          title={`Refuse ${name}?`}
          submitLabel="Refuse"
          onSubmit={(form) => refuse.mutateAsync({ id, reason: String(form.get("reason")) })}
          onClose={() => setRefusing(false)}
        >
          <Field label="Reason" hint={`${user} sees it on the run.`}>
            <Input name="reason" maxLength={1000} />
          </Field>
        </FormDialog>
      )}
    </Card>
  );
}

function OtherChange({ change }: { change: ApprovalView["changes"][number] }): ReactNode {
  if ("hidden" in change) return <Notice tone="warning">{change.hidden}.</Notice>;
  return (
    <>
      <Text muted>{change.file} on the branch is not as in the folder's commit.</Text>
      <div className={styles.changes}>
        <Diff before={change.before} after={change.text} />
      </div>
    </>
  );
}

function Changes({ source }: { source: NonNullable<ApprovalView["source"]> }): ReactNode {
  if ("hidden" in source) return <Text muted>{sentence(source.hidden)}</Text>;
  const { file, text, before } = source;
  if (text === before) return <Text muted>{file} is as it was at the job's last run.</Text>;
  return (
    <>
      <Text muted>
        {before === null
          ? `No earlier run is on record, so here is all of ${file}.`
          : `${file} has changed since the job's last run.`}
      </Text>
      <div className={styles.changes}>
        <Diff before={before ?? ""} after={text} />
      </div>
    </>
  );
}
