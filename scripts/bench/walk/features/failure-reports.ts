import { fresh, type Prepare } from "../inputs.ts";

export default {
  delete_standby: fresh("create_standby"),
  update_workflow_reporting: fresh("create_workflow", { workflow: "id" }),
} satisfies Record<string, Prepare>;
