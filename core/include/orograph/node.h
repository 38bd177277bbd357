/* A node in a running graph, as its callbacks see it. Include <orograph/plugin.h>. */
#ifndef OROGRAPH_NODE_H
#define OROGRAPH_NODE_H

#include <orograph/attr.h>

/* Bits of oro_port.resampling, which tell the host how to bring a raster onto another grid. */
enum {
    ORO_RESAMPLE_MONOTONE = 1,    /* never overshoots; an output takes this from the first input */
    ORO_RESAMPLE_ZERO_OUTSIDE = 2 /* 0 past the edge, where the nearest sample would repeat */
};

/* What a build makes of a geometry output. */
enum {
    ORO_EXTENT_GRID,  /* what goes with the node's grid; each endless chunk has its own */
    ORO_EXTENT_FIXED, /* all that there is, and the same for every chunk, as a drawn line is */
    /* At least what lies in the node's `area`; the host cuts off the rest. A point or a segment has
     * the same bits in any area, and things keep their order. A mesh covers just the area. */
    ORO_EXTENT_AREA
};

/* One end of an edge. The host owns it and fills it from the table and the graph. A member marked
 * "prepare" may be changed in that callback, and one marked "build" is set by that one. */
typedef struct oro_port {
    uint32_t size;
    uint32_t type;            /* one type bit; 0 for an unconnected input. Outputs: prepare. */
    uint32_t kind;            /* rasters: ORO_KIND_... Outputs: prepare. */
    int32_t channels;         /* rasters: 1 for a heightmap. Layers outputs: prepare. */
    const char *const *names; /* layers: the name of each channel. Outputs: prepare. */
    const oro_color *colors;  /* layers: a color for each channel, or NULL. Outputs: prepare. */
    /* Or NULL; at first an input's, or else the node's `frame`. Outputs: prepare. */
    const oro_georef *georef;
    /* Meshes: the tiles and levels of detail that its parts span, or 0. Outputs: prepare. */
    int32_t tile_columns, tile_rows, levels;

    /* Inputs only. */
    int32_t is_number; /* 1 if a number stands in for a heightmap; it reads as a flat map */
    double number;     /* that number */
    oro_grid source;   /* the grid of the node that it comes from */
    oro_grid grid;     /* the grid on which it is read, at first the node's; the host resamples.
                          Prepare, except that under ORO_HALO it follows the node's. */
    uint32_t access;   /* ORO_HALO, ORO_ANYWHERE, ORO_IN_BUILD or ORO_WHOLE. Prepare. */
    int32_t halo;      /* samples needed around a block; under ORO_ANYWHERE only a hint. Prepare. */
    int32_t needs_range; /* 1 asks for low and high; an error in an endless world. Prepare. */
    float low, high; /* least and greatest sample on `source`, over all channels; from build on */

    /* Outputs only. An unwanted one may be skipped, but no other may change because of that. */
    int32_t wanted; /* 1 if anything reads it; from build on */

    /* On an input both are read-only, and last until the node's outputs are no longer needed,
     * except that a node without a block callback loses `samples` when build returns.
     * On an output both come from oro_alloc or from an input's geometry. Outputs: build. */
    const float *samples; /* a whole raster: channel after channel, row after row, with no gaps.
                             An output left NULL is made by the block callback. */
    const void *geometry; /* an oro_mesh, oro_paths, oro_points or oro_cells, by type */
    uint32_t resampling;  /* rasters: ORO_RESAMPLE_... Outputs: prepare. */
    /* Geometry: ORO_EXTENT_... Outputs: prepare. The host gives ORO_EXTENT_FIXED to a raster whose
     * grid does not move with the chunk. */
    uint32_t extent;
    /* Under ORO_EXTENT_AREA, the most "size" of any point or width of any path, which may be
     * INFINITY. Outputs: prepare. */
    double largest;
    /* Geometry inputs: the meters from which a thing can still change the node's results. The node
     * gets at least what lies within that of its `area`; with 0 just that, cut at the edges; and
     * below 0 nothing. INFINITY asks for all, which endless geometry refuses. Left NaN, it gets all
     * of a finite world, or what lies in a chunk and its neighbors. Prepare. */
    double reach;
    /* Raster inputs: bit k asks to read level k too, with oro_read_level. Geometry inputs: 1 asks
     * for that of level 0, whatever the node's own level. Prepare. */
    uint32_t other_levels;
    oro_grid finest; /* raster inputs: `grid` as it is on level 0, to which other levels refer */
    /* Outputs: why it cannot be made in this graph, so that reading it is an error; or NULL.
     * Prepare. */
    const char *refusal;
    /* Inputs of a whole-map node: a grid asks to read the input on it too, as ORO_DRAFT. The graph
     * is then computed again in a world of that spacing, so a choice made from a draft is the same
     * at any number of samples. In a draft it is set already, and must stay. Prepare. */
    oro_grid draft;
    const void *draft_geometry; /* geometry inputs: `geometry` in that world; from build on */
} oro_port;

/* One use of a node type. The host owns it, and it outlives every callback. */
typedef struct oro_node {
    uint32_t size;
    int32_t in_count;            /* inputs of the table, then those of child elements */
    const struct oro_host *host; /* the services behind the functions of <orograph/host.h> */
    oro_port *const *in;         /* never NULL, even where unconnected */
    oro_port *const *out;        /* in the order of the table */
    const oro_grid *world;       /* the graph's own grid */
    uint64_t seed;               /* the only source of randomness; hash it with positions */
    oro_grid grid;               /* of all its raster outputs. Prepare. */
    uint64_t memory;             /* the most bytes that build will hold at once. Prepare. */
    int32_t is_whole_map;        /* 1 if it cannot work on part of a world: its results are cached
                                    and shared among shards. ORO_WHOLE implies it. Prepare. */
    /* How to make the node need less memory, such as "give a smaller count", where a coarser grid
     * would not help; or NULL. It goes into a refusal. Prepare or build. */
    const char *memory_advice;
    /* Where <world like> has put the world on Earth, or NULL; also for the node that it names. */
    const oro_georef *frame;
    int32_t level; /* on which it is computed; in an endless world `grid` may start off `finest` */
    /* `grid` on level 0, where prepare starts with the same in both. Take the map's center and
     * size from here, and whatever else must not change from level to level. */
    oro_grid finest;
    /* In build, where its results are wanted. It is infinite where that is all, or all past a
     * finite map's edge. Its other sides lie on samples of `grid`. */
    oro_box area;
    /* 1 if it is computed for another node's draft. Its warnings and notes are dropped, and it
     * should leave out what this coarse ground cannot have, rather than fail. */
    int32_t is_draft;
} oro_node;

/* A rectangle to fill. Everything in it belongs to the host and lasts for the call. */
typedef struct oro_block {
    uint32_t size;
    oro_node *node;      /* for its grid, seed and ports, and for host services */
    oro_rect rect;       /* within the node's grid and its margin; of any size, at any place */
    const oro_view *in;  /* by port, read-only; data is NULL except for a raster under ORO_HALO */
    const oro_view *out; /* by port, uninitialized, overlapping nothing; data is NULL unless it is a
                            raster that build did not make */
} oro_block;

/* One row of a block, for nodes whose ports are heightmaps. */
typedef struct oro_row {
    uint32_t size;
    int32_t count;          /* samples to fill */
    oro_node *node;         /* as in oro_block */
    int64_t x, y;           /* the first sample's column and row on the node's grid */
    const float *const *in; /* by port; NULL where unconnected */
    float *const *out;      /* by port */
} oro_row;

#endif
