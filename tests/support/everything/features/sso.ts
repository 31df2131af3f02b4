import type { Part } from "../part.ts";

export default {
  samples: { clientId: "sample" },
  instanceTopics: ["sso"],
  // The server itself, so that checking the provider asks nobody else.
  seedInstance: async (owner) => ({ issuer: owner.url }),
} satisfies Part;
