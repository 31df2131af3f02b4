import { Counter, Gauge, Histogram, Registry } from "prom-client";
import { isLive, runStates } from "#features/runs/types.ts";
import { errorsLogged } from "#lib/log.ts";
import { second } from "#lib/time.ts";
import { gaugesOf, type Sources } from "./gauges.ts";

const callBuckets = [0.002, 0.01, 0.05, 0.25, 1, 10];
const runBuckets = [0.1, 1, 5, 15, 60, 300, 900, 3600, 14_400];
const delayBuckets = [0.002, 0.005, 0.01, 0.025, 0.05, 0.1, 0.25, 1, 5];

/** Every metric. No label holds a name that a user chose, so there are only so many series, and none tells of a folder. */
export class Instruments {
  readonly registry = new Registry();

  readonly endedRuns = this.counter("runs_ended_total", "Runs that have ended.", ["state"]);
  readonly runTime = this.histogram("run_duration", "From a run's start to its end.", runBuckets, ["state"]);
  readonly runWait = this.histogram("run_wait", "From asking for a run to its start.", runBuckets);
  readonly requests = this.counter("http_requests_total", "HTTP requests.", ["route", "status"]);
  readonly requestTime = this.histogram("http_request_duration", "Until the answer begins.", callBuckets, [
    "route",
  ]);
  readonly toolCalls = this.counter("tool_calls_total", "Calls of MCP tools.", ["tool", "outcome"]);
  readonly toolTime = this.histogram("tool_call_duration", "A tool call's time.", callBuckets, ["tool"]);
  readonly loopDelay = this.histogram("event_loop_delay", "How late a frequent timer fires.", delayBuckets);

  constructor(sources: Sources) {
    // Prometheus sees no increase in a series that begins at 1.
    for (const state of runStates) if (!isLive(state)) this.endedRuns.inc({ state }, 0);

    this.total("task_ui_errors_total", "Unexpected errors, each of which is in the log.", errorsLogged);
    this.total("process_cpu_seconds_total", "The server's CPU time, without that of runs.", () => {
      const { user, system } = process.cpuUsage();
      return (user + system) / 1000 / second;
    });
    for (const { read, label, ...described } of gaugesOf(sources)) {
      new Gauge({
        ...described,
        labelNames: label ? [label] : [],
        registers: [this.registry],
        collect(): void {
          const reading = read();
          if (typeof reading === "number") this.set(reading);
          else for (const [key, value] of Object.entries(reading)) this.labels(key).set(value);
        },
      });
    }
  }

  private counter<Label extends string>(name: string, help: string, labelNames: Label[]): Counter<Label> {
    return new Counter({ name: `task_ui_${name}`, help, labelNames, registers: [this.registry] });
  }

  /** A counter that is kept elsewhere. */
  private total(name: string, help: string, read: () => number): void {
    new Counter({
      name,
      help,
      registers: [this.registry],
      collect(): void {
        this.reset();
        this.inc(read());
      },
    });
  }

  private histogram<Label extends string>(
    name: string,
    help: string,
    buckets: number[],
    labelNames: Label[] = [],
  ): Histogram<Label> {
    return new Histogram({
      name: `task_ui_${name}_seconds`,
      help,
      buckets,
      labelNames,
      registers: [this.registry],
    });
  }
}
