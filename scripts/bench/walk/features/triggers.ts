import { deliver } from "#tests/support/webhooks.ts";
import { call, fresh, type Prepare } from "../inputs.ts";

export default {
  async retry_trigger_delivery(walk) {
    const hook = await call(walk, "create_trigger", { sender: "generic", paused: true });
    const { deliveryId } = await deliver(hook, {});
    await walk.browser.call("update_trigger", { id: hook.id, paused: false });
    return { id: hook.id, deliveryId };
  },
  delete_trigger: fresh("create_trigger"),
} satisfies Record<string, Prepare>;
