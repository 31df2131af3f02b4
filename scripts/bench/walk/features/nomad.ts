import { startNomad } from "#tests/support/nomad.ts";
import { after, type Prepare, perWalk } from "../inputs.ts";

const nomadOf = perWalk(() => startNomad([]));

export default {
  delete_placement: after("set_placement"),
  async list_nomad_nodes(walk): Promise<object> {
    const { address, token } = await nomadOf(walk);
    await walk.owner.call("update_nomad_settings", { address, token });
    return {};
  },
} satisfies Record<string, Prepare>;
