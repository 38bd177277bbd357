import type { LucideIcon } from "lucide-react";
import type { ComponentProps } from "react";

interface ToolProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  keys?: string;
  hasText?: boolean;
  isOn?: boolean;
}

/** A button with an icon. */
export function Tool({ icon: Icon, label, keys, hasText, isOn, className = "", ...rest }: ToolProps) {
  return (
    <button
      type="button"
      className={`tool ${className}`}
      aria-label={label}
      aria-pressed={isOn}
      title={keys ? `${label} (${keys})` : label}
      {...rest}
    >
      <Icon size={15} />
      {hasText && label}
    </button>
  );
}
