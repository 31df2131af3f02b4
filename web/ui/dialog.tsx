import { Dialog as Base } from "@base-ui/react/dialog";
import { clsx } from "clsx";
import { X } from "lucide-react";
import { type ReactNode, useRef } from "react";
import { Button, IconButton } from "./button.tsx";
import styles from "./dialog.module.css";
import { Form, type FormProps, SubmitButton } from "./form.tsx";

interface OverlayProps extends Omit<Base.Popup.Props, "className"> {
  className?: string;
  onClose(): void;
  /** Whether a click outside leaves it open. */
  sticky?: boolean;
}

/** A modal layer with no look of its own. It is open while it is rendered. */
export function Overlay({ onClose, sticky, className, ...props }: OverlayProps): ReactNode {
  return (
    <Base.Root open onOpenChange={onClose} disablePointerDismissal={sticky}>
      <Base.Portal>
        <Base.Backdrop className={styles.backdrop} forceRender />
        <Base.Popup className={clsx(styles.layer, className)} {...props} />
      </Base.Portal>
    </Base.Root>
  );
}

interface DialogProps extends Pick<OverlayProps, "onClose" | "sticky" | "role"> {
  title: string;
  description?: ReactNode;
  size?: "sm" | "md" | "lg" | "full";
  children?: ReactNode;
}

/** Open while it is rendered, `{editing && <Dialog …/>}`, so its state starts afresh each time. */
export function Dialog({ title, description, size = "md", children, ...props }: DialogProps): ReactNode {
  const body = useRef<HTMLDivElement>(null);
  const firstControl = (): HTMLElement | null =>
    body.current?.querySelector<HTMLElement>("input:enabled, textarea, select, [type=submit]") ??
    body.current?.parentElement ??
    null;
  return (
    <Overlay className={clsx(styles.dialog, styles[size])} initialFocus={firstControl} {...props}>
      <div className={styles.header}>
        <Base.Title className={styles.title}>{title}</Base.Title>
        <IconButton icon={X} size="sm" label="Close" tooltip={false} onClick={props.onClose} />
        {description && <Base.Description className={styles.description}>{description}</Base.Description>}
      </div>
      <div ref={body} className={styles.body}>
        {children}
      </div>
    </Overlay>
  );
}

interface FormDialogProps extends DialogProps, Pick<FormProps, "onSubmit"> {
  submitLabel: string;
  danger?: boolean;
}

/** A dialog around a form. It closes once `onSubmit` has succeeded. */
export function FormDialog({
  onSubmit,
  submitLabel,
  danger,
  children,
  ...props
}: FormDialogProps): ReactNode {
  async function submit(data: FormData): Promise<void> {
    await onSubmit(data);
    props.onClose();
  }
  const actions = (
    <>
      <Button onClick={props.onClose}>Cancel</Button>
      <SubmitButton variant={danger ? "danger" : "primary"}>{submitLabel}</SubmitButton>
    </>
  );
  return (
    <Dialog sticky {...props}>
      <Form onSubmit={submit} actions={actions}>
        {children}
      </Form>
    </Dialog>
  );
}
