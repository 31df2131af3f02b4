import { type ReactNode, useEffect } from "react";
import { Logo } from "#web/ui/logo.tsx";
import styles from "./entrance.module.css";

/** The frame of a page for someone who is not signed in. */
export function Panel({ title, children }: { title: string; children: ReactNode }): ReactNode {
  useEffect(() => {
    document.title = `${title} · task-ui`;
  }, [title]);
  return (
    <main className={styles.entrance}>
      <div className={styles.brand}>
        <Logo size={24} />
        task-ui
      </div>
      <div className={styles.panel}>
        <h1>{title}</h1>
        {children}
      </div>
    </main>
  );
}
