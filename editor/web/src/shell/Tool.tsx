import type { LucideIcon } from "lucide-react";
import { memo, type ComponentProps } from "react";

interface ToolProps extends ComponentProps<"button"> {
  icon: LucideIcon;
  label: string;
  keys?: string;
  hasText?: boolean;
  isOn?: boolean;
}

/** An icon takes longer to render than all the rest of its button. */
const Picture = memo(({ icon: Icon }: { icon: LucideIcon }) => <Icon size={15} />);

/** A button with an icon. */
export function Tool({ icon, label, keys, hasText, isOn, className = "", ...rest }: ToolProps) {
  return (
    <button
      type="button"
      className={`tool ${className}`}
      aria-label={label}
      aria-pressed={isOn}
      title={keys ? `${label} (${keys})` : label}
      {...rest}
    >
      <Picture icon={icon} />
      {hasText && label}
    </button>
  );
}
