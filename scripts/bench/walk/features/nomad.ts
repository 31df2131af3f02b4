import { after, type Prepare } from "../inputs.ts";

export default { delete_placement: after("set_placement") } satisfies Record<string, Prepare>;
