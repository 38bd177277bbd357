// Reads what a view needs from a source, the most telling first. It draws nothing.
import { Groves } from "./groves";
import { Pyramid } from "./pyramid";
import { isSameGrid, resampled, sampled } from "./samples";
import type { Sight } from "./sight";
import type { Overlay, Piece, Point, Source, Style, Window } from "./source";
import { surveyOf, Terrain, type Survey } from "./terrain";
import { blockAround, distanceTo, GROUND, Tile, windowOn, windowOverBoth, type Plot } from "./tile";

/** How much of a source has come: nothing, all of the land coarsely, the heights that an edit changed, all. */
export const Phase = { waiting: 0, heights: 1, ground: 2, sharp: 3 } as const;

const USUAL_STYLE: Style = { palette: "natural", sun: -70, sunHeight: 32, heading: 30, tilt: 30, grain: 0 };
const READS_AT_ONCE = 5;

/** Lower ones go first. While any is below 0, no other starts. */
const Rank = { root: -3000, changed: -2000, rootOverlay: 0, tile: 1, overlay: 2, points: 2.5 } as const;

interface Job {
  plot: Plot;
  /** Without one it is the ground. */
  overlay?: Overlay;
  rank: number;
}

let sources = 0;

export class Stream {
  readonly pyramid: Pyramid;
  readonly groves: Groves;
  readonly style: Style;
  phase: number = Phase.waiting;
  survey?: Survey;
  /** The windows here are read first, such as those under a brush. */
  focus?: Point;
  mostPoints = Infinity;
  private sight?: Sight;
  private readonly number = ++sources;
  private readonly ended = new AbortController();
  /** The jobs of each read. */
  private readonly running = new Set<Job[]>();
  private readonly failed = new Set<string>();
  private snapshot?: { terrain: Terrain; version: number; survey?: Survey };

  /** It takes over from the stream `before`, whose tiles stay until they are read again. */
  constructor(
    readonly source: Source,
    private readonly listener: { onChange(): void; onError(error: unknown): void },
    before?: Stream,
  ) {
    const { grid, isEndless, overlays } = source;
    const heir =
      before?.source.isEndless === isEndless && isSameGrid(before.source.grid, grid) ? before : undefined;
    before?.end();
    this.style = { ...USUAL_STYLE, ...source.style };
    this.pyramid = heir?.pyramid ?? new Pyramid(grid, isEndless);
    this.groves = heir?.groves ?? new Groves(this.pyramid);
    this.survey = heir?.survey;
    this.pyramid.forget(0);
    this.dropPieces((port) => !overlays.some((each) => each.port === port));
  }

  private dropPieces(isUnwanted: (port: string) => boolean): void {
    for (const { pieces, keys } of [...this.pyramid.needed, ...this.groves.needed])
      for (const port of [...pieces.keys()].filter(isUnwanted))
        for (const map of [pieces, keys]) map.delete(port);
  }

  end(): void {
    this.ended.abort();
  }

  get terrain(): Terrain {
    const { pyramid, survey, snapshot } = this;
    if (snapshot?.version === pyramid.version && snapshot.survey === survey) return snapshot.terrain;
    const terrain = new Terrain(pyramid, survey, this.source.overlays.find((each) => each.isSelected)?.port);
    this.snapshot = { terrain, version: pyramid.version, survey };
    return terrain;
  }

  /** Gives the height of level 0 anywhere, whatever the view has read. */
  async readHeight(at: Point): Promise<number> {
    const { grid } = this.source;
    const [column, row] = [
      Math.floor((at.x - grid.x) / grid.spacing),
      Math.floor((at.y - grid.y) / grid.spacing),
    ];
    const piece = await this.read(undefined, windowOn(grid, 0, column, row, 2));
    return piece.shape === "samples" ? sampled(piece, at) : 0;
  }

  follow(sight = this.sight): void {
    this.sight = sight;
    if (!sight || this.ended.signal.aborted) return;
    const { overlays, finestLevel = 0, readsAtOnce = READS_AT_ONCE } = this.source;
    const points = overlays.filter(({ shape }) => shape === "points");
    this.pyramid.choose(sight, finestLevel, this.survey?.sea);
    if (points.length)
      this.groves.choose(
        sight,
        this.mostPoints,
        points.some((each) => each.isSelected),
      );
    else this.groves.needed = [];

    const hasRoots = this.phase > Phase.waiting || this.pyramid.roots.every((root) => !this.isOld(root));
    const jobs = this.jobs(hasRoots).sort((a, b) => a.rank - b.rank);
    const first = Math.min(jobs[0]?.rank ?? Infinity, ...[...this.running].flat().map(({ rank }) => rank));
    for (const job of jobs) {
      if (this.running.size >= readsAtOnce || (first < 0 && job.rank >= 0)) break;
      if (!this.isRunning(job)) void this.run(this.withNeighbors(job, jobs));
    }
    if (hasRoots && this.phase === Phase.waiting) this.survey = surveyOf(this.pyramid, this.style);
    this.phase = !hasRoots
      ? Phase.waiting
      : first < 0
        ? Phase.heights
        : first < Infinity
          ? Phase.ground
          : Phase.sharp;
  }

  private isRunning({ plot, overlay }: Omit<Job, "rank">): boolean {
    return [...this.running].flat().some((each) => each.plot === plot && each.overlay === overlay);
  }

  /** After an edit most windows are quick to compute, and their calls would cost more than they do. */
  private withNeighbors(job: Job, jobs: Job[]): Job[] {
    const isAlike = ({ plot, overlay, rank }: Job) =>
      !overlay &&
      plot instanceof Tile &&
      plot.heights &&
      plot.size === job.plot.size &&
      rank < 0 === job.rank < 0;
    if (!this.source.joinsWindows || !isAlike(job)) return [job];
    const alike = jobs.filter((each) => isAlike(each) && !this.isRunning(each));
    const block = blockAround(
      job.plot,
      alike.map(({ plot }) => plot),
    );
    return alike.filter(({ plot }) => block.includes(plot));
  }

  private keyOf(overlay?: Overlay): string {
    const port = overlay?.port ?? this.source.ground;
    return port === undefined ? "level" : `${port} ${this.source.keyOf?.(port) ?? this.number}`;
  }

  private isOld({ keys }: Plot, overlay?: Overlay): boolean {
    return keys.get(overlay?.port ?? GROUND) !== this.keyOf(overlay);
  }

  private jobs(hasRoots: boolean): Job[] {
    const { finestLevel = 0 } = this.source;
    const overlays = this.source.overlays.filter(({ port }) => !this.failed.has(port));
    const draped = overlays.filter(({ shape }) => shape !== "points");
    const jobs: Job[] = [];
    for (const tile of this.pyramid.needed) {
      const { parent, level } = tile;
      const remoteness = tile.distance / tile.size - level / 64;
      const isFiner = ({ shape, spacing = Infinity }: Overlay) =>
        !finestLevel && spacing <= tile.window.spacing && (shape === "colors" || shape === "samples");
      const addOverlays = (wanted: Overlay[], rank: number) => {
        for (const overlay of wanted) if (this.isOld(tile, overlay)) jobs.push({ plot: tile, overlay, rank });
      };
      if (level < 0) addOverlays(draped.filter(isFiner), Rank.overlay + remoteness);
      const fromFocus = this.focus ? distanceTo(tile, this.focus) / tile.size : remoteness;
      // Those under a brush, and those that an edit is known to have reached, do not wait for their parents.
      const isUrgent = (this.focus && tile.heights && fromFocus === 0) || (hasRoots && tile.isChanged);
      if (parent && (level < finestLevel || (this.isOld(parent) && !isUrgent))) continue;
      if (this.isOld(tile)) {
        const rank = !parent ? Rank.root : isUrgent ? Rank.changed : Rank.tile;
        jobs.push({ plot: tile, rank: rank + (rank < 0 ? Math.min(fromFocus, 100) : remoteness) });
      } else {
        // What is painted shows where the brush is, on the finest tiles first.
        const isRepainted = this.focus && tile.pieces.size && fromFocus < 1;
        addOverlays(
          draped,
          !parent ? Rank.rootOverlay : isRepainted ? fromFocus + level / 64 : Rank.overlay + remoteness,
        );
      }
    }
    for (const plot of finestLevel ? [] : this.groves.needed)
      for (const overlay of overlays)
        if (overlay.shape === "points" && this.isOld(plot, overlay))
          jobs.push({ plot, overlay, rank: Rank.points + plot.distance / plot.size });
    return jobs;
  }

  private async read(overlay: Overlay | undefined, window: Window): Promise<Piece> {
    const port = overlay?.port ?? this.source.ground;
    return port === undefined
      ? { shape: "samples", grid: window, values: new Float32Array(window.width * window.height) }
      : this.source.read(port, window, this.ended.signal);
  }

  private async run(jobs: Job[]): Promise<void> {
    const overlay = jobs[0]?.overlay;
    const window = jobs.map(({ plot }) => plot.window).reduce(windowOverBoth);
    this.running.add(jobs);
    const outcome = await this.read(overlay, window).catch((error: unknown) => ({ error }));
    if (this.ended.signal.aborted) return;
    this.running.delete(jobs);
    if ("error" in outcome) this.fail(overlay, outcome.error);
    else for (const job of jobs) this.take(job, outcome);
    this.follow();
    this.listener.onChange();
  }

  private fail(overlay: Overlay | undefined, error: unknown): void {
    if (overlay) {
      this.failed.add(overlay.port);
      this.dropPieces((port) => port === overlay.port);
    } else {
      // Without its ground nothing else is worth reading.
      this.phase = Phase.sharp;
      this.end();
    }
    this.listener.onError(error);
  }

  private take({ plot, overlay }: Job, piece: Piece): void {
    plot.keys.set(overlay?.port ?? GROUND, this.keyOf(overlay));
    if (overlay) plot.pieces.set(overlay.port, piece);
    if (overlay?.isSelected) this.snapshot = undefined;
    if (overlay || piece.shape !== "samples" || !(plot instanceof Tile)) return;
    plot.isChanged = false;
    // One that is changed and being read will soon have more than its share of this change.
    const takesChange = (finer: Tile) =>
      this.isOld(finer) && !(finer.isChanged && this.isRunning({ plot: finer }));
    this.pyramid.setHeights(plot, resampled(piece, plot.window), takesChange);
  }
}
