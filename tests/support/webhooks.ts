import { createHmac } from "node:crypto";
import type { Caller, Json } from "./caller.ts";
import { until } from "./until.ts";

export interface Hook {
  id: string;
  hookUrl: string;
  secret: string;
  sender: string;
}

export interface Sent {
  body: string;
  headers: Record<string, string>;
}

export const hexSignature = (secret: string, body: string) =>
  createHmac("sha256", secret).update(body).digest("hex");

export function standardHeaders(secret: string, body: string, id: string, time = Date.now()) {
  const timestamp = String(Math.floor(time / 1000));
  const key = Buffer.from(secret.replace("whsec_", ""), "base64");
  const signature = createHmac("sha256", key).update(`${id}.${timestamp}.${body}`).digest("base64");
  return { "webhook-id": id, "webhook-timestamp": timestamp, "webhook-signature": `v1,${signature}` };
}

/** The request that the trigger's sender would make. */
export function signed({ sender, secret }: Hook, payload: object | string, event = "push"): Sent {
  const body = typeof payload === "string" ? payload : JSON.stringify(payload);
  const id = crypto.randomUUID();
  const signature = hexSignature(secret, body);
  const headers: Record<string, Sent["headers"]> = {
    github: {
      "X-Hub-Signature-256": `sha256=${signature}`,
      "X-GitHub-Event": event,
      "X-GitHub-Delivery": id,
    },
    forgejo: { "X-Forgejo-Signature": signature, "X-Forgejo-Event": event, "X-Forgejo-Delivery": id },
    gitlab: { "X-Gitlab-Token": secret, "Idempotency-Key": id },
    generic: standardHeaders(secret, body, id),
  };
  return { body, headers: { "content-type": "application/json", ...headers[sender] } };
}

export async function post({ hookUrl }: Hook, sent: Sent): Promise<Json> {
  const response = await fetch(hookUrl, { method: "POST", ...sent });
  return { status: response.status, ...(await response.json()) };
}

export const deliver = (hook: Hook, payload: object | string, event?: string) =>
  post(hook, signed(hook, payload, event));

let pushes = 0;

/** The parts of GitHub's and Forgejo's push that matter here. No two are alike. */
export function push(ref = "refs/heads/main", commit = String(++pushes).padStart(40, "a")) {
  return {
    ref,
    after: commit,
    head_commit: { id: commit, message: "Mend the build\n\nIt was broken." },
    repository: { full_name: "team/app", default_branch: "main", pushed_at: ++pushes },
    sender: { login: "kit" },
  };
}

export async function deliveriesOf(caller: Caller, { id }: { id: string }): Promise<Json[]> {
  return (await caller.call("list_trigger_deliveries", { id })).deliveries;
}

/** The delivery, once it was skipped or its run has ended. */
export function settled(caller: Caller, hook: { id: string }, { deliveryId }: { deliveryId: string }) {
  const isOver = ({ state, runState }: Json) => state === "skipped" || ["ok", "failed"].includes(runState);
  return until(async () =>
    (await deliveriesOf(caller, hook)).find((each) => each.id === deliveryId && isOver(each)),
  );
}
