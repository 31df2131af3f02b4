/** Of two in the middle, the greater. Null for no values. */
export function median(values: readonly number[]): number | null {
  return Float64Array.from(values).sort()[Math.floor(values.length / 2)] ?? null;
}
