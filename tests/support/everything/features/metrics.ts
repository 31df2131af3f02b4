import type { Part } from "../part.ts";

export default { instanceTopics: ["metrics"] } satisfies Part;
