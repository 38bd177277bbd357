// The engine's files: the installation, copies of the callers' folders, and what writers leave.
import type { FileSystem, Node } from "emscripten:engine";
import {
  HOME,
  OUTPUT_FOLDER,
  storedFile,
  type Bytes,
  type Changes,
  type Folder,
  type StoredFile,
} from "../protocol.js";

/** Callers' folders of which a copy is kept. */
const MOST_FOLDERS = 8;

/** Of all files in memory that one call writes. A tab that takes much more is ended without a word. */
const MOST_BYTES_WRITTEN = 2 ** 31;

const ENOSPC = 51;

/** By name: the caller's stamp, and which of the engine's files stands for it. */
type Copies = Map<string, { stamp: number; node: Node }>;

export interface Disk {
  /** Where the engine's root is. */
  root: string;
  umask: number;
}

export class Files {
  private readonly folders = new Map<string, Copies>();
  private bytesWritten = 0;

  constructor(
    private readonly fs: FileSystem,
    private readonly readNow?: (blob: Blob) => Uint8Array,
  ) {
    fs.mkdirTree(OUTPUT_FOLDER);
    const memory = fs.filesystems.MEMFS;
    const expand = memory.expandFileStorage;
    memory.expandFileStorage = (node, bytes) => {
      this.bytesWritten += Math.max(bytes - node.usedBytes, 0);
      if (this.bytesWritten > MOST_BYTES_WRITTEN) throw new fs.ErrnoError(ENOSPC);
      expand(node, bytes);
    };
  }

  /** Puts Node's disk at the root, with the installation among its folders. */
  mountDisk({ root, umask }: Disk): void {
    const { fs } = this;
    const home = fs.lookupPath(HOME).node;
    fs.hashRemoveNode(home);
    fs.root = null;
    home.parent = fs.mount(fs.filesystems.NODEFS, { root }, "/");
    const remember = fs.hashAddNode;
    remember(home);
    // Other programs change the disk, so none of its names may be remembered.
    fs.hashAddNode = (node) => (node.mount.type === fs.filesystems.NODEFS ? undefined : remember(node));
    // Emscripten would give a new file every permission that is asked for.
    const { open } = fs;
    fs.open = (path, flags, mode = 0o666) => open(path, flags, mode & ~umask);
  }

  put(path: string, contents: Bytes | string, writtenAt = 0): Node {
    this.fs.mkdirTree(path.slice(0, path.lastIndexOf("/")));
    this.fs.writeFile(path, contents, { canOwn: true });
    // The engine would wait for the clock to pass a recent time of change.
    return Object.assign(this.fs.lookupPath(path).node, { ctime: 0, mtime: writtenAt });
  }

  /** The file is listed at once, and fetched when its bytes, or a size that is not given, are asked for. */
  putLazily(path: string, fetch: () => Uint8Array, size?: number, writtenAt?: number): Node {
    let fetched: Uint8Array | undefined;
    const contents = () => (fetched ??= fetch());
    return Object.defineProperties(this.put(path, "", writtenAt), {
      contents: { get: contents },
      usedBytes: { get: () => size ?? contents().length },
    });
  }

  /** A browser's folder has all that was ever dropped there, so only what a graph reads is copied. */
  private async copy(path: string, { blob, stamp }: StoredFile): Promise<Node> {
    const { readNow } = this;
    return readNow
      ? this.putLazily(path, () => readNow(blob), blob.size, stamp)
      : this.put(path, new Uint8Array(await blob.arrayBuffer()), stamp);
  }

  /** Makes it the current folder, with the files that the caller has now. */
  async enter({ path, files }: Folder): Promise<void> {
    this.bytesWritten = 0;
    if (files) {
      const copies: Copies = this.folders.get(path) ?? new Map();
      this.folders.delete(path);
      this.folders.set(path, copies);
      this.fs.mkdirTree(path);
      for (const [name, { stamp }] of copies)
        if (files.get(name)?.stamp !== stamp && copies.delete(name)) this.fs.unlink(`${path}/${name}`);
      for (const [name, file] of files)
        if (!copies.has(name))
          copies.set(name, { stamp: file.stamp, node: await this.copy(`${path}/${name}`, file) });
    }
    this.fs.chdir(path);
    for (const old of [...this.folders.keys()].slice(0, -MOST_FOLDERS)) {
      for (const name of this.filesIn(old).keys()) this.fs.unlink(`${old}/${name}`);
      this.folders.delete(old);
    }
  }

  /** What the last call did to a caller's folder, but for a file of which pieces are still to come. */
  changesTo(path: string): Changes {
    const copies: Copies = this.folders.get(path) ?? new Map();
    const present = this.filesIn(path);
    const changes: Changes = new Map();
    for (const name of copies.keys()) if (!present.has(name) && copies.delete(name)) changes.set(name, null);
    for (const [name, node] of present) {
      if (copies.get(name)?.node === node || /(^|\/)\.[^/]*\.part$/.test(name)) continue;
      const file = storedFile(this.fs.readFile(`${path}/${name}`));
      copies.set(name, { stamp: file.stamp, node });
      changes.set(name, file);
    }
    return changes;
  }

  /** Removes what the last call wrote into the output folder, and gives it. */
  takeOutputs(): Map<string, Bytes> {
    const path = OUTPUT_FOLDER;
    const taken = new Map<string, Bytes>();
    for (const name of this.filesIn(path).keys()) {
      taken.set(name, this.fs.readFile(`${path}/${name}`));
      this.fs.unlink(`${path}/${name}`);
    }
    return taken;
  }

  private filesIn(path: string, within = "", found = new Map<string, Node>()): Map<string, Node> {
    for (const name of this.fs.readdir(`${path}/${within}`)) {
      if (name === "." || name === "..") continue;
      const { node } = this.fs.lookupPath(`${path}/${within}${name}`);
      if (this.fs.isDir(node.mode)) this.filesIn(path, `${within}${name}/`, found);
      else found.set(within + name, node);
    }
    return found;
  }
}
