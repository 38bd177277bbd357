// What the page has only on the site: tools for files and links, and messages that must not pass.
import { Download, HardDrive, Link as LinkIcon } from "lucide-react";
import { create } from "zustand";
import { tell } from "../actions";
import { Dialog } from "../shell/Dialog";
import { Tool } from "../shell/Tool";
import { notify, useStore } from "../store";
import { BadLink } from "./link";
import { downloadGraph, linkToGraph, type Link } from "./sharing";
import { useStorageTrouble, type StoredFolder } from "./storage";
import { Stored } from "./Stored";

export const useSite = create<{ link?: Link; showsStored?: boolean; alert?: string }>(() => ({}));

interface Props {
  folder: StoredFolder;
}

function StoredTool({ hasText }: { hasText?: boolean }) {
  const show = () => useSite.setState({ showsStored: true });
  return (
    <Tool
      icon={HardDrive}
      label="Kept in this browser"
      className={hasText ? "framed" : ""}
      hasText={hasText}
      onClick={show}
    />
  );
}

function DownloadTool({ folder, hasText }: Props & { hasText?: boolean }) {
  const save = () => void downloadGraph(folder).catch(tell);
  return (
    <Tool
      icon={Download}
      label="Download the graph"
      className={hasText ? "framed" : ""}
      hasText={hasText}
      onClick={save}
    />
  );
}

export function Tools({ folder }: Props) {
  const share = () =>
    linkToGraph(folder).then(
      (link) => useSite.setState({ link }),
      (error: unknown) => (error instanceof BadLink ? notify(error.message) : tell(error)),
    );
  return (
    <>
      <DownloadTool folder={folder} />
      <Tool icon={LinkIcon} label="Make a link" onClick={() => void share()} />
      <StoredTool />
    </>
  );
}

function Sharing({ address, left }: Link) {
  const close = () => useSite.setState({ link: undefined });
  const copy = () =>
    navigator.clipboard.writeText(address).then(close, () => notify("Press Ctrl+C to copy it"));
  return (
    <Dialog label="A link to this graph" className="ask" onClose={close}>
      <h2>A link to this graph</h2>
      <p className="muted">The graph is within the link, as it is now. Nothing is sent anywhere.</p>
      {left.length > 0 && (
        <p>It does not carry {left.join(", ")}. Whoever opens it must drop that on the page.</p>
      )}
      <input type="text" aria-label="Link" readOnly value={address} />
      <footer>
        <button className="framed" onClick={close}>
          Close
        </button>
        {isSecureContext && (
          <button className="primary" onClick={() => void copy()}>
            Copy
          </button>
        )}
      </footer>
    </Dialog>
  );
}

export function Overlays({ folder }: Props) {
  const { link, showsStored, alert } = useSite();
  const { cause } = useStorageTrouble();
  const showsGallery = useStore((state) => state.showsGallery);
  const hasGraph = useStore((state) => state.trail.length > 0);
  return (
    <>
      <div className="site-corner">
        {alert && (
          <p role="alert">
            {alert}
            <button className="framed" onClick={() => useSite.setState({ alert: undefined })}>
              Close
            </button>
          </p>
        )}
        {cause && (
          <p role="alert">
            Your changes last only while this page is open, since {cause}.
            {hasGraph && <DownloadTool folder={folder} hasText />}
            <StoredTool hasText />
          </p>
        )}
        {showsGallery && !cause && <StoredTool hasText />}
      </div>
      {link && <Sharing {...link} />}
      {showsStored && <Stored shown={folder} onClose={() => useSite.setState({ showsStored: false })} />}
    </>
  );
}
