/* File formats, which nodes such as read and write reach through the host.
 * Include <orograph/plugin.h>. A codec gets the calling node, and with it every host service. */
#ifndef OROGRAPH_CODEC_H
#define OROGRAPH_CODEC_H

#include <orograph/node.h>

/* An open file. The host owns it. */
typedef struct oro_stream oro_stream;

/* The contents of one file to write. A codec gets the host's copy, which lasts for the call. */
typedef struct oro_dataset {
    uint32_t size;
    uint32_t type;            /* one of the type bits that the codec writes */
    uint32_t kind;            /* rasters: ORO_KIND_... */
    int32_t channels;         /* rasters: at least 1 */
    const char *const *names; /* layers: the name of each channel */
    oro_grid grid;            /* of this file's samples; for geometry, of the map that it lies on */
    const oro_georef *georef; /* or NULL */
    double low, high;         /* what 0 and full scale stand for, if the codec needs a range */
    const void *geometry;     /* an oro_mesh, oro_paths, oro_points or oro_cells, by type */
    /* Rasters: gives a rectangle of `grid`, as oro_read does. Any thread may call it.
     * Ask for each sample once, since those outside the range are counted. */
    oro_view (*read)(const struct oro_dataset *self, oro_node *node, oro_rect rect);
    void *context; /* belongs to `read` */
    int32_t bits;  /* heightmaps: 8 asks for bytes, where the format has a choice; else 0 */

    /* Meshes, in a format for printing: millimeters, or 0 where the graph is silent. */
    double print_width; /* from west to east */
    double print_base;  /* under the lowest ground */

    int32_t has_voids; /* 1 if `read` may give NaN; only under ORO_CODEC_MARKS_VOIDS */
    /* Under ORO_CODEC_NEEDS_HDR: the declared output that the codec is to describe the file in; or
     * NULL for none. */
    const char *header;
    int32_t is_south_first; /* 1 if `read` gives the rows in that order, as an engine wants them */
} oro_dataset;

/* How a color stands for a height. */
enum { ORO_ENCODING_NONE, ORO_ENCODING_TERRAIN_RGB, ORO_ENCODING_TERRARIUM, ORO_ENCODING_GSI };

/* A file being read. The node fills in what the graph says, and the codec what the file says. The
 * node may be older than the codec, so use a member past `window` only if `size` has it. */
typedef struct oro_source {
    uint32_t size;
    uint32_t type;               /* node: the type bit that it wants */
    const char *path;            /* node: the file's name, for messages and neighbors */
    oro_stream *stream;          /* node: the open file */
    int64_t width, height;       /* probe: samples; for a headerless file the node's, or 0 */
    double spacing_x, spacing_y; /* probe: meters between samples, or 0 if the file does not say */
    /* Or NULL. Rasters: probe sets it, with sample (0, 0) as world zero. Geometry: the node sets it
     * to that of the ground, and load converts the file's coordinates to world meters with it. */
    const oro_georef *georef;
    void *state;          /* the codec's own, from oro_alloc */
    const void *geometry; /* load: the result, if type is not a raster */

    /* Rasters only. */
    int32_t channel;    /* node: 1 to 4 for red, green, blue or alpha; 0 if none was chosen */
    int32_t encoding;   /* node: ORO_ENCODING_...; the codec then gives meters */
    int32_t big_endian; /* node: the byte order of a headerless file */
    int32_t overrides_spacing; /* node: 1 if it will not use the file's own scale */
    int32_t honors_channel;    /* probe: 1 if it honors `channel` and `encoding` */
    int32_t has_no_voids;      /* probe: 1 if no sample can be a void */
    int32_t is_unitless;       /* probe: 1 if values are parts of full_scale, and not meters */
    double full_scale;         /* probe: the largest value of an integer type; 0 for floats */
    double low, high;          /* probe: the meters recorded for 0 and full scale */
    int32_t records_range;     /* probe: 1 if low and high are set */
    float *samples; /* load, if the codec has no `region`: all rows, NaN at voids, from oro_alloc */
    int32_t epsg;   /* node: the code of the system that the file is in, or 0 */
    int32_t wants_heights; /* node: 0 for a mask or colors, whose alpha marks no voids */
    /* Node: a name or number in place of `channel`; for geometry, a layer's. */
    const char *channel_name;
    int32_t honors_name; /* probe: 1 if it honors `channel_name` */
    int32_t has_alpha;   /* probe: 1 if `channel` may be 4 */
    /* Meters in a unit of height, or 0 if unknown. The node's goes before the file's, which probe
     * sets. `low` and `high` allow for it. */
    double height_unit;
    double map_unit;           /* probe: meters in a unit of the file's projected system, or 0 */
    double void_value;         /* probe: a stored value that the node is to take for NaN */
    int32_t has_void_value;    /* probe: 1 if that is set */
    int32_t loads_window;      /* probe: 1 if load honors `window` */
    int32_t is_slow_by_region; /* probe: 1 if the node should give a `window`, however large */
    oro_rect window;           /* node, before load: what `samples` is to hold; or empty */
    int32_t states_byte_order; /* node: 1 if the graph gave `big_endian`, so it is not doubted */
} oro_source;

/* Bits of oro_codec.flags. */
enum {
    ORO_CODEC_NEEDS_RANGE = 1, /* stores heights as fractions of low..high */
    ORO_CODEC_RGBA = 2,        /* stores layers as bytes, at most four to a file */
    ORO_CODEC_NEEDS_PRJ = 4,   /* its coordinate system goes in a .prj file beside it */
    ORO_CODEC_MARKS_VOIDS = 8, /* can write NaN as a void */
    ORO_CODEC_NEEDS_HDR = 16   /* its range and grid go beside it, in the dataset's `header` */
};

/* One file format. Constant, and alive as long as its module. */
typedef struct oro_codec {
    uint32_t size;
    const char *name;       /* such as "PNG"; unique among codecs */
    const char *extensions; /* lower case, without dots, separated by spaces */
    const char *signatures; /* how its files start, in hexadecimal, separated by spaces; or NULL */
    uint32_t reads, writes; /* type bits */
    uint32_t flags;         /* ORO_CODEC_... */
    /* Called from prepare: reads no more than the header, and checks it against the file's size. */
    void (*probe)(oro_node *node, oro_source *source);
    /* Called once from build, after probe: decodes the file or readies it for `region`. */
    void (*load)(oro_node *node, oro_source *source);
    /* Rasters: fills `into` with a rectangle within the file, NaN at voids. On any thread.
     * NULL if `load` decodes the whole file. */
    void (*region)(oro_node *node, const oro_source *source, oro_rect rect, const oro_view *into);
    /* Called from build, perhaps for several files at once: writes all of `data`. */
    void (*write)(oro_node *node, const oro_dataset *data, oro_stream *stream);
    const char *doc;      /* a sentence or two of help */
    const void *services; /* for other plugins that know this codec by name; or NULL */
    /* The version of a library that its results depend on, for cache keys. May be NULL. */
    const char *(*library_version)(void);
} oro_codec;

#endif
