// bundle.mjs writes this module. Each address is spelled out there, so that a bundler takes its file along.

export const version: string;

export const engine: URL;

/** The plugins and other files that are fetched when a graph needs them, by their paths in the installation. */
export const addresses: Record<string, URL>;

/** The index of the plugins, and the sub-graphs. */
export const texts: Record<string, string>;
