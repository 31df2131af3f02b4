import { call, fresh, type Prepare } from "../inputs.ts";

export default {
  async retry_notification(walk) {
    const { id } = await call(walk, "create_receiver", {
      paused: false,
      events: ["mention"],
      users: ["bystander"],
    });
    return { id, notificationId: (await call(walk, "test_receiver", { id })).id };
  },
  delete_receiver: fresh("create_receiver"),
} satisfies Record<string, Prepare>;
