// What the engine has to say, as data.

export interface Place {
  file: string | null;
  /** From 1. */
  line: number | null;
  column: number | null;
}

export interface Diagnostic extends Place {
  severity: "error" | "warning" | "note";
  message: string;
  /** The element in words. */
  title: string | null;
  node: string | null;
  attribute: string | null;
  /** The `<use>`s that led there, the innermost first. */
  uses: Place[];
}

/** An error of which the engine could say no more than this. */
export function plainError(message: string, known: Partial<Diagnostic> = {}): Diagnostic {
  const { file = null, line = null, title = null, node = null } = known;
  return {
    severity: "error",
    message,
    file,
    line: line || null,
    column: null,
    title,
    node,
    attribute: null,
    uses: [],
  };
}

function inWords({ file, line, column, attribute, severity, title, message }: Diagnostic): string {
  const place = [file, line, attribute && column].filter(Boolean).join(":");
  return [place, severity, title, message].filter(Boolean).join(": ");
}

/** A graph is invalid, or computing it has failed. It can be changed and used again. */
export class OrographError extends Error {
  override name = "OrographError";

  constructor(readonly diagnostics: Diagnostic[]) {
    super(
      diagnostics
        .filter(({ severity }) => severity === "error")
        .map(inWords)
        .join("\n"),
    );
  }
}

/** A signal or `stop()` ended the call. */
export class Stopped extends OrographError {
  override name = "Stopped";
}
