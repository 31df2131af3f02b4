/**
 * Whether git takes this as a branch's name: the rules of `git check-ref-format --branch`. Such a
 * name can be read neither as an option nor as a revision expression.
 */
export function isRefName(name: string): boolean {
  // biome-ignore lint/suspicious/noControlCharactersInRegex: git forbids them
  if (/[\x00-\x20\x7f~^:?*[\\]|\.\.|@\{|^-|\.$|^@$/.test(name)) return false;
  return name.split("/").every((part) => part !== "" && !part.startsWith(".") && !part.endsWith(".lock"));
}
