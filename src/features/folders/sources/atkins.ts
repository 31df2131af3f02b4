import type { Invocation } from "#pipeline/model.ts";
import { pipelineNames, readPipeline } from "#pipeline/read-pipeline.ts";
import { applies } from "#pipeline/when.ts";
import { mountsOf, projectOf } from "../skill-set.ts";
import { defineJobs, pipelineCommand, type Signature } from "./pipeline-jobs.ts";
import type { Source } from "./source.ts";

export const atkins: Source<{ signature: Signature; mounts: Pick<Invocation, "main" | "skills"> }> = {
  prefix: "atkins",
  files: pipelineNames,
  read(file, reader, skills) {
    const pipeline = readPipeline(file, reader);
    const home = { skill: null, cwd: reader.cwd, pipeline: () => pipeline };
    const project = projectOf(skills, home, reader);
    for (const job of pipeline.jobs.values())
      if (!reader.isFull) reader.attempt(file, job.line, () => project.check({ home, job }));
    const mounts = mountsOf(skills);
    return defineJobs(pipeline)
      .filter(({ when }) => applies(when, reader.cwd, reader))
      .map((definition) => ({ ...definition, call: { signature: definition.call, mounts } }));
  },
  command: (job, { signature, mounts }, args) =>
    pipelineCommand({ skill: null, job, ...mounts }, signature, args),
};
