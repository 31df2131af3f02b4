import type { Part } from "../part.ts";

let made = 0;

export default {
  samples: { "override_checks.reason": "sample" },
  async seedFolder(owner, { folder }, marker) {
    // A project of its own, so that the other seeded tasks still go to Done.
    const key = `CHK${String.fromCharCode(65 + (made++ % 26))}`;
    const { projectId } = await owner.call("create_project", { name: "Checked", key, organization: "team" });
    const checks = [{ folder, job: marker }];
    await owner.call("create_task", { projectId, name: "Checked", checks });
    const run = await owner.call("run_job", { ...checks[0], wait: 50 });
    return { checks, "checks.id": run.id };
  },
} satisfies Part;
