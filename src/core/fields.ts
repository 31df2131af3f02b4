import { z } from "zod";

/** Input fields that operations of several features share. */

export const waitField = () =>
  z.number().min(0).max(900).default(0).describe("Seconds to wait for the end; it goes on regardless");

export const limitField = (usual: number, most: number) => z.int().min(1).max(most).default(usual);

export const cursorField = () => z.string().max(1000).nullish().describe("From the previous page");

export const wholeField = () => z.boolean().optional().describe("Do not cut an entry that says truncated");

/** An ID, a name or a path: some text, but not a document. */
export const nameField = () => z.string().min(1).max(1000);

export const webhookSecretField = () =>
  z
    .string()
    .trim()
    .min(24, "use at least 24 characters")
    .max(500)
    // Whatever is not base64 would be left out of the key.
    .refine(
      (secret) => !/^whsec_(?![\w+/-]{18,}={0,2}$)/.test(secret),
      "what follows whsec_ has to be base64",
    )
    .optional();
