/** Markdown in which someone else's text stays text, whatever it holds. */

/** More backticks than `text` has in a row. */
function backticksFor(text: string, fewest: number): string {
  const longest = (text.match(/`+/g) ?? []).reduce((most, { length }) => Math.max(most, length), 0);
  return "`".repeat(Math.max(fewest, longest + 1));
}

export function codeBlock(text: string): string {
  const fence = backticksFor(text, 3);
  return `${fence}text\n${text}\n${fence}`;
}

/** On one line. */
export function codeSpan(text: string): string {
  const line = text.replace(/\s+/g, " ").trim() || " ";
  const ticks = backticksFor(line, 1);
  return ticks.length > 1 ? `${ticks} ${line} ${ticks}` : ticks + line + ticks;
}
