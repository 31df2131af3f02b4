import { dirname, isAbsolute, join } from "node:path";
import { YamlFile } from "#lib/yaml.ts";
import { cycleError, inOrder, readBindings } from "./bindings.ts";
import { Field } from "./field.ts";
import type { Binding, Files, Level, Pipeline, PipelineJob } from "./model.ts";
import { levelKeys, readJob, readWhen } from "./read-job.ts";
import type { Template } from "./syntax.ts";

export const pipelineNames = [".atkins.yml", ".atkins.yaml", "atkins.yml", "atkins.yaml"];

const includedKeys = ["name", "vars", "env", "include", "jobs", "tasks"];
const pipelineKeys = [...includedKeys, ...levelKeys, "when"];
const maxIncludeDepth = 20;

interface Gathered {
  bindings: Binding[];
  envFiles: Template[];
}

/** Parses a pipeline and what it includes, and runs nothing. Any fault is a `FileError`. */
export function readPipeline(file: string, files: Files): Pipeline {
  return new PipelineReader(file, files).read();
}

class PipelineReader {
  private readonly jobs = new Map<string, PipelineJob>();
  private readonly merged = new Set<string>();

  constructor(
    private readonly main: string,
    private readonly files: Files,
  ) {}

  read(): Pipeline {
    const top = this.open(this.main).only(pipelineKeys, "a pipeline");
    const level = this.level(top, true);
    // Nothing lies further out, so a variable that uses itself can only mean to give a default.
    const selfish = level.bindings.find(
      ({ kind, name, uses, value }) =>
        kind === "var" && uses.includes(name) && !JSON.stringify(value).includes("??"),
    );
    if (selfish) throw cycleError([selfish, selfish]);
    return { ...level, name: top.get("name").text(), when: readWhen(top), jobs: this.jobs };
  }

  private open(file: string): Field {
    const yaml = new YamlFile(file, this.files.text(file), this.files);
    yaml.refuseRepeatedKeys();
    return new Field(yaml, yaml.value);
  }

  private level(field: Field, isTop: boolean): Level {
    const gathered: Gathered = { bindings: [], envFiles: [] };
    this.gather(field, gathered, isTop ? [this.main] : undefined);
    const dir = field.get("dir");
    const { bindings, envFiles } = gathered;
    return {
      bindings: inOrder(bindings),
      envFiles,
      dir: dir.isSet ? dir.template() : undefined,
      origin: field,
    };
  }

  /** `chain` holds the files that led to the top of this one; a job or a step has none. */
  private gather(field: Field, into: Gathered, chain: string[] | undefined): void {
    for (const include of field.get("include").items()) {
      include.parse((pattern) => {
        for (const file of this.find(pattern)) this.include(file, into, chain);
      });
    }
    const env = field.get("env");
    const stray = env.keys().find((key) => key !== "vars" && key !== "include");
    if (stray) throw env.get(stray).error(`env has no key "${stray}"; variables go under env.vars`);
    into.bindings.push(...readBindings(field.get("vars"), "var"), ...readBindings(env.get("vars"), "env"));
    into.envFiles.push(
      ...env
        .get("include")
        .items()
        .map((each) => each.template()),
    );
    if (chain) this.addJobs(field.oneOf("jobs", "tasks"));
  }

  private find(pattern: string): string[] {
    const path = isAbsolute(pattern) ? pattern : join(dirname(this.main), pattern);
    return /[*?[]/.test(pattern) ? this.files.glob(path).filter((file) => file !== this.main) : [path];
  }

  private include(file: string, into: Gathered, chain: string[] | undefined): void {
    if (chain?.includes(file)) throw new Error(`includes form a cycle: ${[...chain, file].join(" → ")}`);
    if (chain && chain.length > maxIncludeDepth)
      throw new Error(`includes nest over ${maxIncludeDepth} deep`);
    if (chain && this.merged.has(file)) return;
    const top = this.open(file);
    if (!top.keys().some((key) => key === "jobs" || key === "tasks")) {
      // Such a file often holds passwords, so its values are never shown as defaults.
      into.bindings.push(...readBindings(top, "var").map((binding) => ({ ...binding, shown: undefined })));
    } else if (chain) {
      this.merged.add(file);
      this.gather(top.only(includedKeys, "an included pipeline"), into, [...chain, file]);
    } else throw new Error(`${file} has jobs, which only the top of a pipeline can include`);
  }

  private addJobs(jobs: Field): void {
    for (const name of jobs.keys()) {
      const field = jobs.get(name);
      const earlier = this.jobs.get(name);
      if (earlier) throw field.error(`the job ${name} is already defined at ${earlier.file}:${earlier.line}`);
      this.jobs.set(
        name,
        readJob(name, field, (each) => this.level(each, false)),
      );
    }
  }
}
