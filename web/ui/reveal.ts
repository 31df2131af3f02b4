/** A ref that scrolls its element into view: `ref={isCurrent ? reveal : undefined}`. */
export function reveal(element: HTMLElement | null): void {
  element?.scrollIntoView({ block: "nearest" });
}

/** `reveal` for what a link points at: it stays in view while the page loads around it, until the user acts. */
export function keepInView(element: HTMLElement | null): () => void {
  const observer = new ResizeObserver(() => element?.scrollIntoView({ block: "center" }));
  for (let box = element; box; box = box.parentElement) observer.observe(box);
  const held = new AbortController();
  held.signal.onabort = (): void => observer.disconnect();
  for (const type of ["wheel", "pointerdown", "keydown"])
    addEventListener(type, () => held.abort(), { signal: held.signal, capture: true, passive: true });
  return () => held.abort();
}
