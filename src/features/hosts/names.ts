import { invalid } from "#core/errors.ts";
import { shorten } from "#lib/shorten.ts";

const word = /^\w[\w.-]{0,99}$/;
const wordRule = "use up to 100 letters, digits and . _ -";

const forms = {
  "host name": [word, wordRule],
  tag: [word, wordRule],
  address: [
    /^(\w[\w.-]{0,252}|(?=.*:.*:)[\da-f:.]{2,45}(%\w{1,15})?)$/i,
    "give a DNS name or an IP address, with no user or port",
  ],
  user: [/^\w[\w.@-]{0,99}$/, "use up to 100 letters, digits and . _ - @"],
} as const;

/** Returns the text without the spaces around it. Nothing that passes can be read as an option of ssh. */
export function wellFormed(kind: keyof typeof forms, given: string): string {
  const [form, rule] = forms[kind];
  const text = given.trim();
  if (form.test(text)) return text;
  const why = text.startsWith("-") ? 'it starts with "-", like an option' : rule;
  throw invalid(`the ${kind} ${JSON.stringify(shorten(text, 100))} is refused: ${why}`);
}

export function cleanAddress(address: string): string {
  return wellFormed("address", address.trim().replace(/^\[(.*)\]$/, "$1")).toLowerCase();
}

export function cleanTag(tag: string): string {
  return wellFormed("tag", tag).toLowerCase();
}
