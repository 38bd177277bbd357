// What is used of the JavaScript that Emscripten writes beside the engine.
declare module "emscripten:engine" {
  export interface Node {
    mode: number;
    parent: Node;
    mount: { type: unknown };
    contents: Uint8Array | null;
    usedBytes: number;
  }

  export interface FileSystem {
    root: Node | null;
    filesystems: { NODEFS: unknown; MEMFS: { expandFileStorage(node: Node, bytes: number): void } };
    ErrnoError: new (errno: number) => object;
    mount(type: unknown, options: { root: string }, at: string): Node;
    hashAddNode(node: Node): void;
    hashRemoveNode(node: Node): void;
    lookupPath(path: string): { node: Node };
    isDir(mode: number): boolean;
    open(path: string, flags: number, mode?: number): unknown;
    readdir(path: string): string[];
    readFile(path: string): Uint8Array<ArrayBuffer>;
    writeFile(path: string, contents: Uint8Array | string, options?: { canOwn: boolean }): void;
    mkdirTree(path: string): void;
    chdir(path: string): void;
    unlink(path: string): void;
  }

  export interface Instance {
    FS: FileSystem;
    HEAPU8: Uint8Array<ArrayBuffer>;
    wasmExports: object;
    _malloc(bytes: number): number;
    _free(address: number): void;
    _exchange(address: number, length: number): number;
  }

  export default function instantiate(hooks: {
    instantiateWasm(
      imports: WebAssembly.Imports,
      receive: (instance: WebAssembly.Instance, module: WebAssembly.Module) => void,
    ): void;
    whileComputing(): void;
    decoders: object;
  }): Promise<Instance>;
}
