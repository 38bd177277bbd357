// Holding a node's results still, as "orograph pin" does.
import { Pin } from "lucide-react";
import { edit, tell } from "../actions";
import { cancelBuild, savePin } from "../engine/build";
import type { GraphNode } from "../model/graph";
import { isExpression } from "../model/params";
import { setAttribute } from "../model/splice";
import { isPinned } from "../model/wiring";
import { valueOf } from "../model/xml";
import { Tool } from "../shell/Tool";
import { documentAt, get, notify, useStore } from "../store";

function setPin(key: string, file?: string): void {
  edit(({ text, byKey }) => {
    const element = byKey.get(key)?.element;
    const old = valueOf(element, "pinned");
    const isChosen = file && isExpression(old) && old?.includes(`'${file}'`);
    return element && !isChosen ? setAttribute(text, element, "pinned", file) : [];
  });
}

async function pin({ key }: GraphNode): Promise<void> {
  const path = documentAt(get())?.path;
  const file = await savePin(key);
  if (!file) return;
  if (documentAt(get())?.path === path) setPin(key, file);
  else notify(`"${key}" was saved in ${file}; give it that as "pinned"`);
}

function useCanPin({ id, outputs, element }: GraphNode): boolean {
  return useStore(
    (state) => state.trail.length === 1 && !!id && outputs.length > 0 && element.name !== "input",
  );
}

export function PinButton({ node }: { node: GraphNode }) {
  const isBusy = useStore((state) => !!state.build?.progress);
  const press = () => (isPinned(node) ? setPin(node.key) : void pin(node).catch(tell));
  const canPin = useCanPin(node);
  return (
    (canPin || isPinned(node)) && (
      <Tool icon={Pin} label="Pin" hasText isOn={isPinned(node)} disabled={isBusy} onClick={press} />
    )
  );
}

export function PinNote({ node }: { node: GraphNode }) {
  const progress = useStore((state) => state.build?.progress);
  const isPinning = useStore((state) => state.build?.pinning === node.key);
  const canPin = useCanPin(node);
  if (isPinning)
    return (
      <div className="running">
        <progress value={progress?.fraction} />
        <button className="framed" onClick={cancelBuild}>
          Cancel
        </button>
      </div>
    );
  return (
    isPinned(node) && (
      <p className="about pin-note">
        It gives what was saved, whatever its values and inputs say now.
        {canPin && (
          <button className="framed" onClick={() => void pin(node).catch(tell)}>
            Pin again
          </button>
        )}
      </p>
    )
  );
}
