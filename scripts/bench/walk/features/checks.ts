import { call, type Prepare } from "../inputs.ts";

export default {
  set_default_checks: async (walk) => ({ projectId: (await call(walk, "create_project")).projectId }),
  override_checks: async (walk) => ({
    taskId: (await call(walk, "create_task", { checks: walk.refs.checks })).taskId,
  }),
} satisfies Record<string, Prepare>;
