import { clsx } from "clsx";
import { type KeyboardEvent, type ReactNode, useEffect, useRef, useState } from "react";
import styles from "./graph.module.css";
import { type Cell, layOut, readingOrder } from "./graph-layout.ts";

export interface GraphStep {
  /** The positions of the steps that it waits for. */
  after: number[];
  icon: ReactNode;
  title: string;
  detail: ReactNode;
  /** Drawn as something that does not run. */
  idle?: boolean;
  /** The lines that leave it are drawn as passed. */
  passed?: boolean;
}

interface GraphProps {
  label: string;
  className?: string;
  steps: GraphStep[];
  selected: number | undefined;
  onSelect(position: number): void;
}

const box = { width: 184, height: 50 };
const gap = { x: 36, y: 12 };

function cornerOf({ column, row }: Cell): { left: number; top: number } {
  return { left: column * (box.width + gap.x), top: row * (box.height + gap.y) };
}

/** Along the first step's row, then a bend in the gap before the second. */
function lineBetween(from: Cell, to: Cell): string {
  const [start, end] = [cornerOf(from), cornerOf(to)];
  const [y1, y2] = [start.top + box.height / 2, end.top + box.height / 2];
  const bend = end.left - gap.x / 2;
  return `M${start.left + box.width} ${y1}H${end.left - gap.x}C${bend} ${y1} ${bend} ${y2} ${end.left} ${y2}`;
}

/** Left and right follow a line. Up and down pass every step, a column at a time. */
function stepAt(key: string, from: number, steps: GraphStep[], order: number[]): number | undefined {
  const targets: Record<string, number | undefined> = {
    ArrowLeft: order.findLast((other) => steps[from]?.after.includes(other)),
    ArrowRight: order.find((other) => steps[other]?.after.includes(from)),
    ArrowUp: order[order.indexOf(from) - 1],
    ArrowDown: order[order.indexOf(from) + 1],
    Home: order[0],
    End: order.at(-1),
  };
  return key in targets ? (targets[key] ?? from) : undefined;
}

/** Steps as boxes, with a line from each to those that wait for it. Tab stops once; the arrows do the rest. */
export function Graph({ label, className, steps, selected, onSelect }: GraphProps): ReactNode {
  const cells = layOut(steps.map(({ after }) => after));
  const order = readingOrder(cells);
  const [focused, setFocused] = useState<number>();
  const current = [focused, selected].find((position) => position !== undefined && position < steps.length);
  const width = Math.max(...cells.map((cell) => cornerOf(cell).left)) + box.width;
  const height = Math.max(...cells.map((cell) => cornerOf(cell).top)) + box.height;
  const list = useRef<HTMLOListElement>(null);
  useEffect(() => {
    if (selected !== undefined)
      list.current?.children[selected]?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }, [selected]);

  function onKeyDown(event: KeyboardEvent, from: number): void {
    const to = event.altKey || event.metaKey ? undefined : stepAt(event.key, from, steps, order);
    if (to === undefined) return;
    event.preventDefault();
    const button = list.current?.children[to]?.querySelector("button");
    button?.focus({ preventScroll: true });
    button?.scrollIntoView({ block: "nearest", inline: "nearest" });
  }

  // Lines share stretches, so those of the current step are drawn last.
  const lines = steps
    .flatMap(({ after }, to) =>
      after.map((from) => ({ from, to, isLit: from === current || to === current })),
    )
    .sort((a, b) => Number(a.isLit) - Number(b.isLit))
    .map(({ from, to, isLit }) => (
      <path
        key={`${from} ${to}`}
        d={lineBetween(cells[from] as Cell, cells[to] as Cell)}
        data-passed={steps[from]?.passed || undefined}
        data-lit={isLit || undefined}
      />
    ));

  const boxes = steps.map(({ after, icon, title, detail, idle }, position) => {
    const corner = cells[position] && cornerOf(cells[position]);
    return (
      <li key={`${corner?.left} ${corner?.top}`} style={{ ...corner, ...box }}>
        <button
          type="button"
          className={styles.step}
          title={title}
          data-idle={idle || undefined}
          aria-description={
            after.length > 0 ? `After ${after.map((need) => steps[need]?.title).join(", ")}` : undefined
          }
          aria-pressed={position === selected}
          tabIndex={position === (current ?? order[0]) ? 0 : -1}
          onFocus={() => setFocused(position)}
          onBlur={() => setFocused(undefined)}
          onKeyDown={(event) => onKeyDown(event, position)}
          onClick={() => onSelect(position)}
        >
          {icon}
          <strong>{title}</strong>
          <small>{detail}</small>
        </button>
      </li>
    );
  });

  return (
    <div className={clsx(styles.graph, className)}>
      <div className={styles.canvas} style={{ width, height }}>
        <svg aria-hidden="true" style={{ width, height }}>
          {lines}
        </svg>
        <ol ref={list} aria-label={label}>
          {boxes}
        </ol>
      </div>
    </div>
  );
}
