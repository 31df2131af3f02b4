import type { Part } from "../part.ts";

export default {
  async seedProject(owner, { projectId, taskId }, marker) {
    const { taskId: blockerId } = await owner.call("create_task", { projectId, name: `${marker} blocker` });
    await owner.call("update_task", { taskId, blockedBy: [blockerId] });
    return { blockerId };
  },
} satisfies Part;
