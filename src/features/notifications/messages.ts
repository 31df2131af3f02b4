import type { Outcome } from "#features/failure-reports/outcomes.ts";
import type { Mention } from "#features/inbox/mentions.ts";
import type { RunServices } from "#features/runs/index.ts";
import type { Origin, Run } from "#features/runs/types.ts";
import type { UserServices } from "#features/users/index.ts";
import type { StepRow } from "#features/workflows/tables.ts";
import { shorten } from "#lib/shorten.ts";
import type { Message } from "./tables.ts";

// A receiver's readers may have no account here, so messages hold no output and no arguments.

const oneLine = (text: string, length: number): string =>
  shorten(text.replace(/[\s\p{Cc}]+/gu, " ").trim(), length);

function message(
  event: Message["event"],
  title: string,
  lines: unknown[],
  page: string,
  details: Message["details"],
): Message {
  const text = lines
    .flatMap((line) => (typeof line === "string" && line ? [oneLine(line, 300)] : []))
    .join("\n");
  return { event, title: oneLine(title, 200), text, page, details };
}

const startedBy = (user: string, origin?: Origin | null): string =>
  origin ? `Started by a ${origin.kind}, as ${user}.` : `Started by ${user}.`;

const asSentence = (clause: string): string => `${clause.charAt(0).toUpperCase()}${clause.slice(1)}.`;

function stepName({ step, position }: StepRow): string {
  return step.kind === "job" ? `${step.folder}/${step.job}` : `${step.id ?? position + 1} (${step.kind})`;
}

/** What jobs' and workflows' runs have in common. */
function factsOf({ runs, users }: RunServices & UserServices, outcome: Outcome) {
  if (outcome.kind === "job") {
    const { name, user, exitCode, error } = runs.view(outcome.run);
    const cause = error ? asSentence(error) : exitCode ? `Exit code ${exitCode}.` : "";
    return { name, user, cause, page: `/runs/${outcome.run.id}`, exitCode };
  }
  const { id, name, starter } = outcome.run;
  const steps = outcome.failedSteps.map(stepName);
  const cause =
    steps.length > 0 ? `At ${steps.length > 1 ? "the steps" : "the step"} ${steps.join(", ")}.` : "";
  return {
    name,
    user: users.nameOf(starter.userId),
    cause,
    page: `/workflow-runs/${id}`,
    failedSteps: steps,
  };
}

export function outcomeMessage(services: RunServices & UserServices, outcome: Outcome): Message {
  const { kind, run, result, failures, failingSince } = outcome;
  const { cause, page, ...facts } = factsOf(services, outcome);
  const details = { kind, runId: run.id, state: run.state, ...facts, failures, failingSince };
  const started = startedBy(facts.user, run.origin);
  if (result === "recovered") {
    const after = failures === 1 ? "After one failure." : `After ${failures} failures in a row.`;
    return message("recovery", `${facts.name} passes again`, [after, started], page, details);
  }
  const title = `${facts.name} ${run.state === "interrupted" ? "was interrupted" : "failed"}`;
  const streak = failures > 1 && `That is ${failures} failures in a row.`;
  return message("failure", title, [cause, streak, started], page, details);
}

export function notStartedMessage(name: string, { kind, id, page = "" }: Origin, reason: string): Message {
  return message("failure", `A ${kind} could not start ${name}`, [asSentence(reason)], page, {
    kind,
    [`${kind}Id`]: id,
    name,
    reason,
  });
}

export function approvalMessage({ id, name, user, origin }: Run): Message {
  const details = { runId: id, name, user };
  return message("approval", `${name} awaits approval`, [startedBy(user, origin)], `/runs/${id}`, details);
}

/** Without `quotes` it holds nothing that was written in a closed project, not even a task's name. */
export function mentionMessage(
  { user, author, place, title, page, excerpt }: Mention,
  quotes: boolean,
): Message {
  const where = quotes ? title : `a ${place}`;
  const details = { user: user.name, author, place };
  return message(
    "mention",
    `${author} mentioned ${user.name} in ${where}`,
    [quotes && excerpt],
    page,
    details,
  );
}

export function testMessage(user: string): Message {
  return message("test", "A test from task-ui", [`Sent by ${user}.`], "/settings/notifications", { user });
}
