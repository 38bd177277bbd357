/* The plugin ABI: all that a node or codec sees of orograph. It compiles as C99 and as C++.
 *
 * A plugin is a shared object that exports one function, which returns constant descriptors. It
 * links against nothing of orograph's, and has no set-up and no mutable globals. The host owns
 * parsing, memory, threads and files. Read on in this order: attr.h (a node's table), node.h
 * (what callbacks get), host.h (services), data.h (buffers), view.h (grids and samples) and
 * codec.h (file formats). */
#ifndef OROGRAPH_PLUGIN_H
#define OROGRAPH_PLUGIN_H

#include <orograph/host.h>

/* Rises when the ABI gains something. A host loads plugins of its own and all earlier levels. */
#define ORO_ABI 3

/* Bits of oro_node_type.flags. */
enum {
    ORO_SEEDED = 1,    /* uses oro_node.seed, and so takes the attribute `seed` */
    ORO_GENERATOR = 2, /* starts from the world's grid, whatever its inputs are on */
    ORO_NO_MASK = 4,   /* its first output is no new version of its input, so it takes no `mask` */
    /* It can be computed on any level, where it shows the same ground less what is too fine; and
     * its blocks read an ORO_HALO input only within the halo. Any other node is computed on level
     * 0, and its rasters are averaged down. */
    ORO_LOCAL = 8,
    /* Its blocks take far longer than reading them from a disk. On a finite map of moderate size
     * its rasters are cached whole and shared among shards, as a whole-map node's are. */
    ORO_COSTLY = 16
};

/* A type of node. Make one with ORO_NODE, and set only the callbacks that it needs. Each gets the
 * node's own struct as `self`: zeroed, then filled from the table.
 *
 * The host adds attributes that the table does not declare itself: `like` where there is a raster
 * port; `size`, `samples` and `origin` where there is a raster output and no raster input is
 * required; `mask` where heights go in first and come out first. */
typedef struct oro_node_type {
    uint32_t size;
    uint32_t self_size;    /* size of the node's own struct */
    const oro_attr *attrs; /* its table */
    uint32_t attr_count;   /* rows in the table */
    uint32_t attr_stride;  /* size of a row, in child tables too */
    const char *name;      /* the element's name: "vendor.name", unless it is the project's own */
    uint32_t flags;        /* ORO_SEEDED, ORO_GENERATOR, ORO_NO_MASK and so on */

    /* On the coordinating thread, after the inputs' own prepare, and also when a graph is only
     * checked: so it is cheap and reads no samples. Validates, sets the members of the node and its
     * ports that are marked "prepare", and declares files. Each level of an ORO_LOCAL node has its
     * own `self`, prepared after level 0, and must keep the grid that it is given. */
    void (*prepare)(void *self, oro_node *node);

    /* At most once, on the coordinating thread, before any of the node's blocks. Reads its inputs
     * and makes geometry, whole rasters, files, or tables in `self` for its blocks.
     *
     * A node that makes geometry of ORO_EXTENT_AREA, or reads such with a `reach`, may instead be
     * built for one `area` after another, on any thread. Each time it has a copy of `self` as
     * prepare left it, and does not change what that points to. Its warnings are then dropped. */
    void (*build)(void *self, oro_node *node);

    /* Many times, on any thread. Fills every sample of each wanted output. It is pure: a sample's
     * bits depend on its position, the inputs and `self`, and never on the rectangle. */
    void (*block)(const void *self, const oro_block *block);

    /* In place of `block`, for a pointwise node: the same contract, a row at a time. */
    void (*row)(const void *self, const oro_row *row);

    const char *doc;     /* help; its first sentence is the summary */
    const char *example; /* what goes inside <graph> to show the node at work, writers included */

    /* Optional, for an ORO_LOCAL node that changes only some places, so that an edit costs only
     * what it touches. After build, on any thread. Adds to `key` all that the samples in `rect`
     * depend on, besides the grid, the seed and what blocks get of ORO_HALO inputs. */
    void (*describe)(const void *self, oro_node *node, const oro_rect *rect, oro_key *key);
} oro_node_type;

/* What a shared object offers. */
typedef struct oro_plugin {
    uint32_t size;
    uint32_t abi;                      /* the ORO_ABI that it needs */
    const oro_node_type *const *nodes; /* ends with NULL; or is NULL */
    const oro_codec *const *codecs;    /* ends with NULL; or is NULL */
    const void *vacant;                /* NULL */

    /* What <require> asks for, and a manifest lists. */
    const char *name;    /* such as "acme"; NULL for the file's name without its ending */
    const char *version; /* whole numbers with dots between them, such as "1.2"; or NULL */
} oro_plugin;

#ifdef _WIN32
#define ORO_VISIBLE __declspec(dllexport)
#else
#define ORO_VISIBLE __attribute__((visibility("default")))
#endif
#ifdef __cplusplus
#define ORO_EXPORT extern "C" ORO_VISIBLE
#else
#define ORO_EXPORT ORO_VISIBLE
#endif

/* The one exported function. The macros below define it. */
ORO_EXPORT const oro_plugin *orograph_plugin(void);

/* The initializer of an oro_node_type whose struct is `self` and whose table is `table`. */
#define ORO_NODE(self, table, ...)                                                                 \
    {                                                                                              \
        .size = sizeof(oro_node_type), .self_size = sizeof(self), .attrs = (table),                \
        .attr_count = ORO_COUNT(table), .attr_stride = sizeof(oro_attr), __VA_ARGS__               \
    }

/* The initializer of an oro_codec. */
#define ORO_CODEC(...)                                                                             \
    {                                                                                              \
        .size = sizeof(oro_codec), __VA_ARGS__                                                     \
    }

/* Exports a plugin's name and version, and two arrays that end with NULL. Any may be NULL. */
#define ORO_NAMED_PLUGIN_OF(name, version, node_list, codec_list)                                  \
    const oro_plugin *orograph_plugin(void)                                                        \
    {                                                                                              \
        static const oro_plugin plugin = {                                                         \
            sizeof(oro_plugin), ORO_ABI, node_list, codec_list, NULL, name, version};              \
        return &plugin;                                                                            \
    }
#define ORO_PLUGIN_OF(node_list, codec_list) ORO_NAMED_PLUGIN_OF(NULL, NULL, node_list, codec_list)

/* Exports nodes under a name and version, as in ORO_NAMED_PLUGIN("acme", "1.2", &gain_node). */
#define ORO_NAMED_PLUGIN(name, version, ...)                                                       \
    static const oro_node_type *const oro_exported[] = {__VA_ARGS__, NULL};                        \
    ORO_NAMED_PLUGIN_OF(name, version, oro_exported, NULL)

/* Exports nodes, as in ORO_PLUGIN(&gain_node, &tilt_node). */
#define ORO_PLUGIN(...)                                                                            \
    static const oro_node_type *const oro_exported[] = {__VA_ARGS__, NULL};                        \
    ORO_PLUGIN_OF(oro_exported, NULL)

/* Exports codecs in the same way. */
#define ORO_CODECS(...)                                                                            \
    static const oro_codec *const oro_exported[] = {__VA_ARGS__, NULL};                            \
    ORO_PLUGIN_OF(NULL, oro_exported)

#endif
