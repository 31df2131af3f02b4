import { expect, test } from "bun:test";
import { existsSync } from "node:fs";
import { join } from "node:path";
import { startServer } from "#tests/support/server.ts";

test("a run on another machine gets no policy or HOME of this one", async () => {
  await using server = await startServer({ files: { "app/scripts/job": "#!/bin/sh\n" } });
  const launches = [];
  server.services.runs.defineJob({
    id: "@far",
    isFar: true,
    authorize() {},
    mayEnd: () => true,
    prepare: (launch) => Object.assign(launch, { far: {} }),
  });
  server.services.runs.extend({
    prepare(launch) {
      launches.push(launch);
      throw new Error("far enough");
    },
  });
  const runner = server.user("runner", { role: "runner" });

  await runner.call("run_job", { folder: "app", job: "@far", wait: 30 });
  expect(launches.pop()).not.toHaveProperty("confinement");
  expect(existsSync(join(server.dataDir, "homes"))).toBeFalse();

  await runner.call("run_job", { folder: "app", job: "job", wait: 30 });
  expect(launches.pop()).toHaveProperty("confinement");
});
