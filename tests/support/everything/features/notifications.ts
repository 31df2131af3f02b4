import { answering, startListener } from "../../listener.ts";
import type { Part } from "../part.ts";

export default {
  // Paused, so that nothing is sent once the listener has gone with this process.
  alsoNeeded: { create_receiver: ["paused"] },
  instanceTopics: ["receivers"],
  async seedInstance(owner) {
    const address = `${startListener(answering(400)).url}/topic`;
    const { id } = await owner.call("create_receiver", {
      name: "team",
      kind: "webhook",
      address,
      paused: true,
    });
    const failed = await owner.call("test_receiver", { id });
    return { "notifications.id": id, "notifications.address": address, notificationId: failed.id };
  },
} satisfies Part;
