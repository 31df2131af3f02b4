import { connectMachine } from "../../agents/machine.ts";
import type { Part } from "../part.ts";

export default {
  seedFolder: async (_, refs) => ({
    "get_run_reports.id": refs.run,
    "get_workflow_run_reports.id": refs["workflows.id"],
  }),
  async seedProject(owner, { projectId, projectAgentId }, marker, folder) {
    const machine = await connectMachine(owner, projectId, { name: `${marker}-standby` });
    const { standbyId } = await owner.call("create_standby", { ...machine.target, projectAgentId, folder });
    await machine.disconnect();
    return { standbyId, reportTo: projectId };
  },
} satisfies Part;
