/** A sentence that needs reading. */
import type { ReactNode } from "react";

export function Notice({ tone, children }: { tone?: "warning" | "error"; children: ReactNode }) {
  return (
    <div className={`notice ${tone ?? ""}`} role={tone === "error" ? "alert" : "status"}>
      {children}
    </div>
  );
}

export function Failure({ error }: { error: Error | null | undefined }) {
  return error ? <Notice tone="error">{error.message}</Notice> : null;
}
