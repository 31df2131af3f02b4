import { Tabs as Base } from "@base-ui/react/tabs";
import type { LucideIcon } from "lucide-react";
import type { ReactNode } from "react";
import { Link, useLocation } from "wouter";
import { reveal } from "./reveal.ts";
import styles from "./tabs.module.css";

interface Tab {
  label: string;
  icon?: LucideIcon;
  count?: number;
}

function TabText({ label, icon: Icon, count }: Tab): ReactNode {
  return (
    <>
      {Icon && <Icon />}
      {label}
      {count !== undefined && <span className={styles.count}>{count}</span>}
    </>
  );
}

interface TabsProps<Value> {
  label: string;
  tabs: ReadonlyArray<Tab & { value: Value }>;
  value: Value;
  onValue(value: Value): void;
}

/** Picks one view of a page; the caller renders it. */
export function Tabs<Value extends string>({ label, tabs, value, onValue }: TabsProps<Value>): ReactNode {
  return (
    <Base.Root value={value} onValueChange={(next) => onValue(next)} className={styles.root}>
      <Base.List className={styles.tabs} aria-label={label}>
        {tabs.map((tab) => (
          <Base.Tab key={tab.value} value={tab.value} className={styles.tab}>
            <TabText {...tab} />
          </Base.Tab>
        ))}
      </Base.List>
    </Base.Root>
  );
}

/** Tabs that are pages. The one whose link best matches the location is current. */
export function LinkTabs({
  label,
  tabs,
}: {
  label: string;
  tabs: ReadonlyArray<Tab & { href: string }>;
}): ReactNode {
  const [path] = useLocation();
  const [current] = tabs
    .filter(({ href }) => `${path}/`.startsWith(`${href}/`))
    .sort((a, b) => b.href.length - a.href.length);
  return (
    <nav className={styles.tabs} aria-label={label}>
      {tabs.map((tab) => (
        <Link
          key={tab.href}
          ref={tab === current ? reveal : undefined}
          href={tab.href}
          className={styles.tab}
          aria-current={tab === current ? "page" : undefined}
        >
          <TabText {...tab} />
        </Link>
      ))}
    </nav>
  );
}
