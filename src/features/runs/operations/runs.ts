import { z } from "zod";
import { hasCredential } from "#core/actor.ts";
import type { Base } from "#core/base.ts";
import { AppError, forbidden, invalid } from "#core/errors.ts";
import { cursorField, limitField, nameField, waitField } from "#core/fields.ts";
import { type Call, operationsOn } from "#core/operation.ts";
import type { FolderServices } from "#features/folders/index.ts";
import type { RunPage } from "../history.ts";
import type { RunServices } from "../index.ts";
import type { Tail } from "../output.ts";
import { type RunStats, runStats } from "../stats.ts";
import { sizeFields } from "../terminal.ts";
import { type Run, runStates } from "../types.ts";

const operation = operationsOn<Base & FolderServices & RunServices>();

export interface RunDetail extends Run {
  /** The real directory, which is also the ID of its page. */
  path: string;
  mayEnd: boolean;
  /** The median time of the job's recent good runs, in milliseconds. */
  usualDuration: number | null;
}

const jobFields = () => ({
  folder: nameField().describe("A folder's ID; the root is _"),
  job: nameField().describe("A job's ID, ./path for a file, or @skill:job"),
  force: z.boolean().optional().describe("Run outside the job's hours; needs reason"),
  reason: z.string().max(1000).optional(),
});

const linesField = () => z.int().min(0).max(10_000).default(100).describe("Lines of output, from the end");

const argumentField = () =>
  z
    .string()
    .max(100_000)
    .regex(/^[^\0]*$/, "an argument cannot hold a NUL");

export const argsField = () => z.array(argumentField()).max(200);

/** Adds the way on to a refusal. Only these callers have it: a schedule or a workflow cannot force a run. */
function advise(error: unknown): never {
  if (error instanceof AppError && error.details?.liveRun) error.message += "; wait for it with get_run";
  if (error instanceof AppError && error.details?.closedHours)
    error.message += "; to run it now, give force with a reason";
  throw error;
}

async function awaitRun(
  id: string,
  seconds: number,
  lines: number,
  context: RunServices & Call,
): Promise<Run & Tail> {
  const { actor, runs, runOutput, wait } = context;
  await wait(seconds, (signal) => runs.untilEnded(id, signal));
  // The state is read first, so that a run shown as ended has all its output.
  const run = runs.view(runs.get(actor, id));
  return { ...run, ...(await runOutput.tail(id, lines)) };
}

function endOperation<Verb extends "stop" | "kill">(
  verb: Verb,
  ending: "stopped" | "killed",
  description: string,
) {
  return operation({
    name: `${verb}_run`,
    description,
    route: `POST /api/runs/:id/${verb}`,
    effect: "destructive",
    permission: "signed-in",
    credential: "token",
    narrowable: true,
    input: () => ({ id: nameField() }),
    handler: ({ id }, { actor, runs }): Run => runs.view(runs.endAs(actor, id, ending)),
  });
}

export const runLifeOperations = [
  operation({
    name: "run_job",
    description:
      "Starts a job. With `wait`, returns how it ended and the end of its output; if it is still live then, follow it with get_run. It passes no arguments; a workflow's job step does.",
    route: "POST /api/jobs/run",
    effect: "create",
    permission: "run",
    credential: "run",
    narrowable: true,
    tool: { toolset: "jobs" },
    audit: ["folder", "job", "task", "host", "force", "reason"],
    refusedArguments: {
      args: "run_job takes no args; give them in a job step of create_workflow, or to POST /api/runs",
      dir: "run_job takes no dir; list_jobs names each directory with jobs as a folder of its own",
    },
    input: () => ({
      ...jobFields(),
      task: nameField()
        .optional()
        .describe("Run it as this task's check, on the task's branch if it has one"),
      host: nameField().optional().describe("For job @ssh: a host, or tag:NAME"),
      command: argumentField().optional().describe("For job @ssh: a shell line"),
      wait: waitField(),
      lines: linesField(),
    }),
    async handler({ task, host, command, wait, lines, ...fields }, context): Promise<Run | (Run & Tail)> {
      const { actor, folders, runs } = context;
      if (fields.job !== "@ssh" && (host || command)) throw invalid("host and command are for the job @ssh");
      const request = { ...fields, ...(host && { args: [host, command ?? ""] }) };
      await folders.settle(request);
      const run = await Promise.try(() =>
        task ? runs.startForTask(actor, request, task) : runs.start(actor, request),
      ).catch(advise);
      return wait > 0 ? awaitRun(run.id, wait, lines, context) : runs.view(run);
    },
  }),

  operation({
    name: "start_run",
    description:
      "Starts a job, in a directory of a folder and with arguments if given. `replace` stops its live run first.",
    route: "POST /api/runs",
    effect: "create",
    permission: "run",
    credential: "agent",
    narrowable: true,
    audit: ["folder", "dir", "job", "force", "reason", "replace"],
    input: () => ({
      ...jobFields(),
      dir: z.string().max(1000).optional(),
      args: argsField().optional(),
      replace: z.boolean().optional(),
      size: z.object(sizeFields()).optional().describe("The terminal's size at the start"),
    }),
    async handler({ replace, size, ...request }, { actor, folders, runs }): Promise<Run> {
      if (replace && !hasCredential(actor, "token")) throw forbidden("an agent's token cannot end a run");
      await folders.settle(request);
      try {
        return runs.view(runs.start(actor, request, { size, whenBusy: replace ? "replace" : "refuse" }));
      } catch (error) {
        return advise(error);
      }
    },
  }),

  operation({
    name: "list_runs",
    description: "The latest runs, newest first. A run in a directory is named folder/dir/job.",
    route: "GET /api/runs",
    effect: "read",
    permission: "signed-in",
    credential: "run",
    narrowable: true,
    tool: { toolset: "jobs" },
    input: () => ({
      folder: nameField().optional(),
      dir: nameField().optional().describe("Only this directory of the folder; . for its own"),
      job: nameField().optional(),
      state: z.enum(runStates).optional(),
      user: nameField().optional(),
      limit: limitField(20, 200),
      cursor: cursorField(),
    }),
    handler: (filter, { actor, runHistory }): RunPage => runHistory.list(actor, filter),
  }),

  operation({
    name: "get_run",
    description: "A run and the end of its output, as the terminal showed it.",
    route: "GET /api/runs/:id",
    effect: "read",
    permission: "signed-in",
    credential: "run",
    narrowable: true,
    tool: { toolset: "jobs" },
    input: () => ({ id: nameField(), lines: linesField(), wait: waitField() }),
    handler: ({ id, wait, lines }, context): Promise<Run & Tail> =>
      awaitRun(context.runs.get(context.actor, id).id, wait, lines, context),
  }),

  operation({
    name: "get_run_detail",
    description: "A run without its output, with what you may do to it and how long its job usually takes.",
    route: "GET /api/runs/:id/detail",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({ id: nameField() }),
    handler({ id }, { actor, runs, runAccess, runHistory }): RunDetail {
      const run = runs.get(actor, id);
      const usualDuration = runAccess.builtIns.has(run.job)
        ? null
        : runHistory.usualDuration(run.path, run.job);
      return { ...runs.view(run), path: run.path, mayEnd: runAccess.mayEnd(actor, run), usualDuration };
    },
  }),

  endOperation("stop", "stopped", "Signals every process of a run, and kills what is left after 10 seconds."),
  endOperation("kill", "killed", "Kills every process of a run at once."),

  operation({
    name: "get_run_stats",
    description: "How many runs ended in each way, and their median duration, in equal spans of time.",
    route: "GET /api/run-stats",
    effect: "read",
    permission: "signed-in",
    credential: "agent",
    narrowable: true,
    input: () => ({
      since: z.iso.datetime({ offset: true }).describe("The start of the first span"),
      bucketHours: z.int().min(1).max(168).default(24),
      buckets: limitField(14, 100),
    }),
    handler: (period, context): RunStats => runStats(context, context.actor, period),
  }),
] as const;
