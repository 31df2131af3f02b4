import { shorten } from "./shorten.ts";

const length = 160;
/** How much stands before the part that matters. */
const lead = 40;

/** Markdown without its markup, on one line. */
function plainText(markdown: string): string {
  const apart = (text: string): string => ` ${text} `;
  const blocks = { heading: apart, paragraph: apart, code: apart, listItem: apart, th: apart, td: apart };
  return Bun.markdown.render(markdown, blocks).replace(/\s+/g, " ").trim();
}

/** One line of a markdown text: its start, or the part around `wanted` if that comes later. */
export function excerpt(markdown: string, wanted = ""): string {
  const at = markdown.search(new RegExp(RegExp.escape(wanted), "i"));
  const cut = at > 2 * lead ? at - lead + markdown.slice(at - lead, at).search(/(?<=\s)|$/) : 0;
  const text = shorten(plainText(markdown.slice(cut, cut + 4 * length)), length);
  return cut > 0 ? `…${text}` : text;
}
