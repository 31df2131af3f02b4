import { invalid } from "#core/errors.ts";
import type { RunRow } from "#features/runs/tables.ts";
import type { Needs } from "./tables.ts";

export const taskName = "run";
export const jobIdOf = (runId: string): string => `task-ui-${runId}`;
export const jobIdPattern = /task-ui-[0-9A-Z]{26}/g;

/**
 * The task only holds the place; a supervisor then starts the command inside it. So the job names no command
 * and no secret, and Nomad's logs hold no output. Should no server come, it gives up after half an hour.
 * It takes along what the job left running, which `raw_exec` would not.
 */
const placeholder = `trap exit INT TERM; idle=0
trap 'kill -9 $(grep -lsF "NOMAD_ALLOC_ID=$NOMAD_ALLOC_ID" /proc/[0-9]*/environ | cut -d/ -f3 | grep -vx $$)' EXIT
while [ $idle -lt 30 ]; do
  sleep 60 & wait $!
  if ls -d "$NOMAD_TASK_DIR"/task-ui.*; then idle=0; else idle=$((idle + 1)); fi
done`;

const comparisons = ["=", "!=", ">=", "<=", ">", "<"];
const namedOperators = ["regexp", "set_contains", "set_contains_any", "version", "semver"];
const bareOperators = ["is_set", "is_not_set"];

/** A line such as `node.class = ci`. Nomad's own `${...}` around the attribute may be there or not. */
export function parseConstraint(line: string): { LTarget: string; Operand: string; RTarget: string } {
  const [, attribute, word = "", value = ""] =
    /^(?:\$\{)?((?:node|attr|meta)\.[\w.-]+)\}?\s*([!<>=]+|(?<=\s)\w+)\s*(.*)$/.exec(line.trim()) ?? [];
  const operator = word.toLowerCase().replace("==", "=");
  const known = value ? [...comparisons, ...namedOperators] : bareOperators;
  if (!attribute || !known.includes(operator)) {
    throw invalid(
      `the constraint ${JSON.stringify(line)} should read like "node.class = ci": an attribute of node, attr or meta, then ` +
        `one of ${[...comparisons, ...namedOperators].join(" ")} and a value, or ${bareOperators.join(" or ")}`,
    );
  }
  return { LTarget: `\${${attribute}}`, Operand: operator, RTarget: value.replace(/^"(.*)"$/, "$1") };
}

export function jobSpec(run: RunRow, { driver, image, cpu, memory, constraints, nodePool }: Needs): object {
  const args = ["-c", placeholder];
  const task = {
    Name: taskName,
    Driver: driver,
    Config: driver === "docker" ? { image, entrypoint: ["sh"], args } : { command: "/bin/sh", args },
    Resources: { CPU: cpu, MemoryMB: memory },
    LogConfig: { Disabled: true },
  };
  return {
    ID: jobIdOf(run.id),
    // For Nomad's own lists. It would fill in a `${...}`, so only plain characters pass.
    Name: `${run.path}/${run.job}`.replace(/[^\w./:@-]/g, "_").slice(-100),
    Type: "batch",
    Datacenters: ["*"],
    NodePool: nodePool,
    Constraints: constraints.map(parseConstraint),
    TaskGroups: [
      {
        Name: taskName,
        // A job may have done half of its work, so only a person starts it again.
        RestartPolicy: { Attempts: 0, Mode: "fail" },
        ReschedulePolicy: { Attempts: 0, Unlimited: false },
        Disconnect: { Replace: false },
        Tasks: [task],
      },
    ],
  };
}
