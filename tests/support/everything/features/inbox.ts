import type { Part } from "../part.ts";
import { searchWord } from "../seed.ts";

/** Fills the owner's inbox, which their token must not show whole once it is narrowed. */
export default {
  samples: { "inbox.ids": ["1"] },
  async seedFolder(owner, { folder }, marker) {
    const steps = [{ kind: "job", folder, job: "@script", args: ["false"] }];
    const { id } = await owner.call("create_workflow", { name: `${marker} ${searchWord}`, steps });
    await owner.call("run_workflow", { workflow: id, wait: 50 });
    return {};
  },
  async seedProject(owner, { projectId }, marker) {
    await owner.call("create_task", { projectId, name: `${marker} ${searchWord}`, assigneeId: "admin" });
    return {};
  },
} satisfies Part;
