import type { ReactNode } from "react";
import type { Me } from "#features/instance/whoami.ts";
import { type ApiError, api, type InputOf } from "#web/api/client.ts";
import { meKey, queryClient } from "#web/api/hooks.ts";
import { navigate } from "#web/api/location.ts";
import { Button } from "#web/ui/button.tsx";
import { showDialog } from "#web/ui/confirm.tsx";
import { Dialog, FormDialog } from "#web/ui/dialog.tsx";
import { Field, Input } from "#web/ui/field.tsx";
import { Form, SubmitButton } from "#web/ui/form.tsx";
import { sentence } from "#web/ui/format.ts";
import { Notice } from "#web/ui/states.tsx";
import { toast } from "#web/ui/toast.tsx";

export type StartRequest = InputOf<"POST /api/runs"> & {
  /** Starts it as this task's check. */
  task?: string;
  /** Leaves the page as it is, rather than opening the run. */
  stays?: boolean;
};

/** A call that is refused gives false: starting the run says why. */
async function takesApproval({ folder, dir, job, args }: StartRequest): Promise<boolean> {
  if (queryClient.getQueryData<Me>(meKey)?.role === "admin") return false;
  const answer = await api("POST /api/approvals/preview", { folder, dir, job, args }).catch(() => undefined);
  return answer?.takesApproval ?? false;
}

function send({ task, stays, ...request }: StartRequest): Promise<{ id: string }> {
  const { folder, job, force, reason } = request;
  return task
    ? api("POST /api/jobs/run", { folder, job, force, reason, task })
    : api("POST /api/runs", request);
}

/**
 * Starts a job and opens its run. An approval, closed hours and a live run each bring up a question;
 * other refusals throw.
 */
export async function startRun(request: StartRequest, onStarted?: () => void): Promise<void> {
  if (!request.reason && (await takesApproval(request)))
    return showDialog((close) => <ReasonDialog request={request} onClose={close} />);
  try {
    const run = await send(request);
    onStarted?.();
    if (!request.stays) navigate(`/runs/${run.id}`);
  } catch (error) {
    const { closedHours, liveRun } = (error as ApiError).details;
    if (closedHours)
      showDialog((close) => <ForceDialog request={request} why={sentence(closedHours)} onClose={close} />);
    else if (liveRun)
      showDialog((close) => <BusyDialog request={request} liveRun={liveRun} onClose={close} />);
    else throw error;
  }
}

interface QuestionProps {
  request: StartRequest;
  onClose(): void;
}

function ReasonDialog({ request, onClose }: QuestionProps): ReactNode {
  return (
    <FormDialog
      title={`Ask to run ${request.job}`}
      description="It starts once someone else has approved it."
      submitLabel="Ask"
      onClose={onClose}
      onSubmit={(data) => startRun({ ...request, reason: String(data.get("reason")) })}
    >
      <Field label="Reason" hint="The approver sees it, with the arguments and the commit.">
        <Input name="reason" required pattern=".*\S.*" maxLength={1000} />
      </Field>
    </FormDialog>
  );
}

function ForceDialog({ request, why, onClose }: QuestionProps & { why: string }): ReactNode {
  return (
    <FormDialog
      title={`Run ${request.job} outside its hours?`}
      submitLabel="Run anyway"
      onClose={onClose}
      onSubmit={(data) => startRun({ ...request, force: true, reason: String(data.get("reason")) })}
    >
      <Notice tone="warning">{why}</Notice>
      <Field label="Reason" hint="Kept with the run, for everyone who sees it.">
        <Input name="reason" required maxLength={1000} defaultValue={request.reason} />
      </Field>
    </FormDialog>
  );
}

function BusyDialog({ request, liveRun, onClose }: QuestionProps & { liveRun: string }): ReactNode {
  async function replace(): Promise<void> {
    await startRun({ ...request, replace: true });
    onClose();
  }
  function watch(): void {
    navigate(`/runs/${liveRun}`);
    onClose();
  }
  return (
    <Dialog
      size="sm"
      title={`${request.job} is already running`}
      description={`A job has one live run.${request.task ? "" : " Replacing stops that run, then starts yours."}`}
      onClose={onClose}
    >
      <Form
        onSubmit={watch}
        actions={
          <>
            {!request.task && (
              <Button onClick={() => replace().catch(toast.error)}>Replace the live run</Button>
            )}
            <SubmitButton>Watch it</SubmitButton>
          </>
        }
      />
    </Dialog>
  );
}
