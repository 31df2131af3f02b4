import type { Part } from "../part.ts";

export default {
  alsoNeeded: { set_placement: ["job"], delete_placement: ["job"] },
  async seedFolder(owner, { folder, run }, marker) {
    await owner.call("set_placement", { folder, job: "build", driver: "local" });
    await owner.call("set_placement", { folder, job: marker, driver: "local" });
    return { "get_run_placement.id": run };
  },
} satisfies Part;
