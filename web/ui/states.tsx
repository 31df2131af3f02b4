import { CircleAlert, CircleCheck, Info, Lock, type LucideIcon, SearchX, TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { ApiError } from "#web/api/client.ts";
import type { Tone } from "./badge.tsx";
import { Button } from "./button.tsx";
import { sentence } from "./format.ts";
import { Spinner } from "./spinner.tsx";
import styles from "./states.module.css";

interface EmptyStateProps {
  icon?: LucideIcon;
  title: string;
  /** What to do next. */
  children?: ReactNode;
  action?: ReactNode;
}

export function EmptyState({ icon: Icon, title, children, action }: EmptyStateProps): ReactNode {
  return (
    <div className={styles.empty}>
      {Icon && (
        <span className={styles.emblem}>
          <Icon />
        </span>
      )}
      <strong>{title}</strong>
      {children && <p>{children}</p>}
      {action && <div className={styles.action}>{action}</div>}
    </div>
  );
}

/** Appears only once the wait is long enough to notice. */
export function Loading(): ReactNode {
  return (
    <div className={styles.loading} role="status" aria-label="Loading">
      <Spinner />
    </div>
  );
}

function ErrorState({ error, retry }: { error: Error; retry?(): unknown }): ReactNode {
  const { code } = error as ApiError;
  const why = sentence(error.message);
  if (code === "forbidden")
    return (
      <EmptyState icon={Lock} title="No access">
        {why}
      </EmptyState>
    );
  if (code === "not_found")
    return (
      <EmptyState icon={SearchX} title="Not found">
        {why}
      </EmptyState>
    );
  return (
    <EmptyState
      icon={CircleAlert}
      title="This could not be loaded"
      action={retry && <Button onClick={() => retry()}>Try again</Button>}
    >
      {why}
    </EmptyState>
  );
}

interface LoadedProps<Data> {
  /** From `useApi` or `useApiList`. */
  query: { data: Data | undefined; error: ApiError | null; refetch(): unknown };
  children(data: Data): ReactNode;
}

/** Shows a query's wait or failure until there is data. Data outlasts a lost connection, but not a refusal. */
export function Loaded<Data>({ query: { data, error, refetch }, children }: LoadedProps<Data>): ReactNode {
  if (error && (data === undefined || error.code !== "offline"))
    return <ErrorState error={error} retry={refetch} />;
  return data === undefined ? <Loading /> : children(data);
}

const noticeIcons = {
  neutral: Info,
  accent: Info,
  success: CircleCheck,
  warning: TriangleAlert,
  danger: CircleAlert,
};

interface NoticeProps {
  tone?: Tone;
  title?: ReactNode;
  action?: ReactNode;
  children?: ReactNode;
}

/** A message within a page or a form. */
export function Notice({ tone = "neutral", title, action, children }: NoticeProps): ReactNode {
  const Icon = noticeIcons[tone];
  return (
    <div className={styles.notice} data-tone={tone} role={tone === "danger" ? "alert" : undefined}>
      <Icon />
      <div className={styles.message}>
        {title && <strong>{title}</strong>}
        {children}
      </div>
      {action}
    </div>
  );
}
