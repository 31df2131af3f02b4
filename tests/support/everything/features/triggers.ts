import { deliver } from "../../webhooks.ts";
import type { Part } from "../part.ts";

export default {
  alsoNeeded: { create_trigger: ["folder", "job"] },
  async seedFolder(owner, { folder }, marker) {
    const hook = await owner.call("create_trigger", { sender: "generic", folder, job: marker, paused: true });
    const hookUrl = `${owner.url}/api/hooks/${hook.id}`;
    const { deliveryId } = await deliver({ ...hook, hookUrl }, { title: marker });
    return { "triggers.id": hook.id, "triggers.deliveryId": deliveryId };
  },
} satisfies Part;
