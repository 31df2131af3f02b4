import { useLocationProperty } from "wouter/use-browser-location";

/** The ID of the note, reply or comment that the page's link points at, as in `#note-ID`. */
export function useLinked(kind: "note" | "comment"): string | undefined {
  return useLocationProperty(() => location.hash.split(`#${kind}-`)[1] ?? "") || undefined;
}
