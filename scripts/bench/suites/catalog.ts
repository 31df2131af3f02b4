/**
 * Every operation, command and page, on the small and the large instance, as an admin and as a limited
 * user. Operations are timed by the server's CPU, the rest by the clock. BENCH_ONLY, a pattern, picks
 * steps by name and prints each of them with its slowest input.
 */
import { closeBrowser } from "#tests/support/chromium.ts";
import { removeTempDirs } from "#tests/support/files.ts";
import { median } from "../measure.ts";
import type { Size } from "../seeds/instance.ts";
import type { Report, Suite } from "../suite.ts";
import { commandSteps } from "../walk/commands.ts";
import { operationSteps } from "../walk/operations.ts";
import { pageSteps } from "../walk/pages.ts";
import { startWalk } from "../walk/start.ts";
import type { Cost, Step } from "../walk/walk.ts";

interface Row {
  step: Step;
  user: string;
  small: Cost;
  large: Cost;
}

const only = process.env.BENCH_ONLY;
const unit = "ms";
const kinds = {
  read: "reads",
  write: "writes",
  transfer: "whole files and previews",
  command: "commands",
  page: "pages",
};

async function walk(steps: Step[], size: Size, user: string): Promise<Array<Cost | Error>> {
  await using instance = await startWalk(size, user);
  const costs = [];
  for (const step of steps) {
    costs.push(await step.measure(instance).catch((error: Error) => error));
    // An open page would add its requests to the steps that follow.
    if (step === steps.findLast(({ kind }) => kind === "page")) await closeBrowser();
  }
  return costs;
}

function worst(rows: Row[], count: number, badness: (row: Row) => number): Row[] {
  return rows.toSorted((a, b) => badness(b) - badness(a)).slice(0, count);
}

function summarize(report: Report, rows: Row[]): void {
  const show = (title: string, { step, user, small, large }: Row): void =>
    report({
      name: `${title}: \`${step.name}\`, ${user}${only ? ` ${large.input ?? ""}` : ""}`,
      value: large.time,
      unit,
      goal: step.kind === "read" ? 10 : undefined,
      baseline: { name: "small", value: small.time },
    });

  for (const [kind, plural] of Object.entries(kinds)) {
    const own = rows.filter(({ step }) => step.kind === kind);
    if (own.length === 0) continue;
    const middle = (size: Size): number => median(own.map((row) => row[size].time));
    const baseline = { name: "small", value: middle("small") };
    report({ name: `Median of ${own.length} ${plural}`, value: middle("large"), unit, baseline });
    for (const row of worst(own, only ? own.length : 4, ({ large }) => large.time)) show("Slowest", row);
  }
  // The added millisecond keeps the noise of very quick calls from looking like growth.
  for (const row of worst(rows, 8, ({ small, large }) => large.time / (small.time + 1)))
    show("Grows most", row);
  for (const { step, user, large } of worst(rows, 5, ({ large }) => large.stall ?? 0))
    report({ name: `Longest stall: \`${step.name}\`, ${user}`, value: large.stall ?? 0, unit, goal: 50 });
}

export default {
  tools: ["chromium", "sshd", "nomad"],
  async run(report): Promise<void> {
    const steps = [...pageSteps(), ...commandSteps(), ...operationSteps()].filter(({ name }) =>
      name.match(only ?? ""),
    );
    const rows: Row[] = [];
    const reasons = new Map<Step, string>();
    for (const user of ["limited", "admin"]) {
      const [smalls, larges] = [await walk(steps, "small", user), await walk(steps, "large", user)];
      removeTempDirs();
      for (const [index, step] of steps.entries()) {
        const [small, large] = [smalls[index], larges[index]] as [Cost | Error, Cost | Error];
        if (small instanceof Error) reasons.set(step, small.message);
        else if (large instanceof Error) reasons.set(step, large.message);
        else rows.push({ step, user, small, large });
      }
    }

    const missed = steps.filter((step) => !rows.some((row) => row.step === step));
    report({
      name: `Measured, of ${steps.length} operations, tools, commands and pages`,
      value: 100 - (100 * missed.length) / steps.length,
      unit: "%",
      goal: 100,
    });
    summarize(report, rows);
    for (const step of missed)
      report({
        name: `Not measured: \`${step.name}\`: ${reasons.get(step)?.split("\n")[0]}`,
        value: Number.NaN,
        unit: "",
      });
  },
} satisfies Suite;
