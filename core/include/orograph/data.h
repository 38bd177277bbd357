/* What travels along a graph's edges. Include <orograph/plugin.h>, not this file.
 *
 * x runs east, y runs south and heights are up, all in meters. Row 0 is north.
 * Every number must be finite, and every index within its array; the host fails a node otherwise.
 * A struct that starts with `size` only ever gains fields at its end, where zero means the old
 * behavior; set `size` to its sizeof. The other structs are plain values and never change. */
#ifndef OROGRAPH_DATA_H
#define OROGRAPH_DATA_H

#include <stddef.h>
#include <stdint.h>

/* The types of an edge. They are bits, so that a port can accept several. */
enum {
    ORO_HEIGHTMAP = 1, /* one float channel on a grid */
    ORO_LAYERS = 2,    /* named float channels on a grid */
    ORO_MESH = 4,      /* an oro_mesh */
    ORO_PATHS = 8,     /* an oro_paths */
    ORO_POINTS = 16,   /* an oro_points */
    ORO_CELLS = 32,    /* an oro_cells */
    ORO_RASTER = ORO_HEIGHTMAP | ORO_LAYERS,
    ORO_GEOMETRY = ORO_MESH | ORO_PATHS | ORO_POINTS | ORO_CELLS
};

/* What a raster's samples mean, which decides how the host resamples them. */
enum {
    ORO_KIND_HEIGHT,  /* ground, in meters; or an unbounded quantity that is not known */
    ORO_KIND_MASK,    /* stays in 0..1 */
    ORO_KIND_WEIGHTS, /* channels are never negative and sum to 1 */
    ORO_KIND_COLOR,   /* sRGB r, g, b and perhaps a, each in 0..1 */
    ORO_KIND_NORMAL,  /* three channels of length 1 */
    ORO_KIND_LABEL,   /* whole numbers; takes the nearest sample */
    ORO_KIND_SAME,    /* in an output's declaration only: the kind of the first input */
    ORO_KIND_MEASURE  /* an unbounded quantity that is not ground, such as a depth or an area */
};

/* A lattice of square cells. n samples span n - 1 cells. */
typedef struct oro_grid {
    int64_t width, height;     /* samples each way, 2 to 2^24 */
    double spacing;            /* meters between neighbors */
    double origin_x, origin_y; /* position of sample (0, 0) */
    int64_t margin; /* samples that exist past each edge; 0 unless the world is endless */
} oro_grid;

/* Samples x to x + width - 1 of rows y to y + height - 1. */
typedef struct oro_rect {
    int64_t x, y;          /* the north-west sample; may be negative in an endless world */
    int32_t width, height; /* at least 1 */
} oro_rect;

/* A part of the world, in meters. Any side may be infinite. */
typedef struct oro_box {
    double west, north, east, south;
} oro_box;

/* Samples in memory, one plane per channel. Rows are not aligned. */
typedef struct oro_view {
    float *data;    /* channel 0 at the rectangle's corner; a halo lies at negative offsets */
    int64_t stride; /* floats from one row to the next */
    int64_t plane;  /* floats from one channel to the next */
} oro_view;

/* sRGB, not premultiplied, each part in 0..1. */
typedef struct oro_color {
    float r, g, b, a;
} oro_color;

/* A place in the world; z is its height. */
typedef struct oro_point {
    double x, y, z;
} oro_point;

/* Where the world lies on Earth.
 * World (x, y) is at (east + x * east_step, north - y * north_step). */
typedef struct oro_georef {
    uint32_t size;
    int32_t epsg;                 /* the coordinate system's code, or 0 if it has none */
    double east, north;           /* coordinates of world zero, in that system's units */
    double east_step, north_step; /* those units per world meter, both positive */
    int32_t in_degrees;           /* 1 if the units are degrees of longitude and latitude */
    int32_t key_count;            /* length of keys */
    const uint16_t *keys;         /* a GeoTIFF key directory to pass on, or NULL */
    const double *key_numbers;    /* the numbers that keys refer to, or NULL */
    int64_t key_number_count;     /* length of key_numbers */
    const char *key_text;         /* the text that keys refer to, or NULL */
    const char *wkt;              /* the system as well-known text, or NULL */
    /* Degrees clockwise from the map's north to the world's. It turns x and y about world zero
     * before the steps apply: (x cos - y sin, x sin + y cos). */
    double turn;
    int32_t height_epsg; /* the code of the vertical system that heights refer to, or 0 */
    int32_t is_moved; /* 1 if the graph has put this file somewhere, by its own origin or scale */
} oro_georef;

/* What the values of an oro_field are. */
enum { ORO_FIELD_DOUBLE, ORO_FIELD_FLOAT, ORO_FIELD_TEXT /* const char *, UTF-8, not NULL */ };

/* A named attribute with one entry per vertex, point or path. */
typedef struct oro_field {
    const char *name;   /* unique among its siblings */
    uint32_t type;      /* ORO_FIELD_... */
    int32_t components; /* values in an entry, 1 to 4; always 1 for text */
    const void *values; /* entries, one after another */
} oro_field;

/* How part of a mesh looks. */
typedef struct oro_material {
    const char *name; /* never NULL */
    oro_color color;  /* alpha below 1 is translucent */
    float roughness;  /* 0 is a mirror, 1 is matte */
    float metalness;  /* 0 for ground and water */
} oro_material;

/* What a texture gives its material. */
enum {
    ORO_TEXTURE_COLOR,  /* sRGB, which multiplies the material's color */
    ORO_TEXTURE_NORMAL, /* normals to use in place of the vertices': east, north and up, -1 to 1 */
    /* Occlusion, roughness and metalness. Red is the share of the sky's light that arrives. Green
     * multiplies the material's roughness, and blue its metalness. */
    ORO_TEXTURE_ORM
};

/* A picture on a material. The UVs 0 and 1 are the middles of its first and last pixels. */
typedef struct oro_texture {
    int32_t material;      /* index into the mesh's materials, each of which has one of a use */
    uint32_t use;          /* ORO_TEXTURE_... */
    int32_t width, height; /* at least 1 */
    const uint8_t *pixels; /* red, green and blue of each, row after row */
} oro_texture;

/* A run of a mesh's triangles with one material, in one tile and level of detail. */
typedef struct oro_part {
    int64_t first, count; /* in triangles */
    int32_t material;     /* index into the mesh's materials, or -1 */
    int32_t column, row;  /* its tile, from 0 */
    int32_t level;        /* its level of detail; 0 is the finest */
} oro_part;

/* Indexed triangles in (x, height, y): right-handed, counter-clockwise from above. May be empty. */
typedef struct oro_mesh {
    uint32_t size;
    int32_t field_count;           /* length of fields */
    oro_point origin;              /* world position of the vertex (0, 0, 0) */
    int64_t vertex_count;          /* below 2^32 */
    int64_t triangle_count;        /* a third of the length of indices */
    const float *positions;        /* x, height, y of each vertex, about origin */
    const uint32_t *indices;       /* three vertices a triangle */
    const float *normals;          /* three a vertex, of length 1, in the same axes; or NULL */
    const float *uvs;              /* two a vertex, v growing southward; or NULL */
    const oro_color *colors;       /* one a vertex, or NULL */
    const oro_field *fields;       /* further values a vertex */
    int32_t material_count;        /* length of materials */
    int32_t part_count;            /* 0 stands for one part of all triangles, with no material */
    const oro_material *materials; /* what the parts refer to */
    const oro_part *parts;         /* together they hold each triangle once */
    const oro_texture *textures;   /* only with uvs */
    int32_t texture_count;         /* length of textures */
} oro_mesh;

/* What a path is, as bits. */
enum {
    ORO_PATH_DOWNHILL = 1, /* a river: z never rises from its first point to its last */
    ORO_PATH_OUTLINE = 2,  /* a line of the map, such as a border, and no thing on the ground */
    ORO_PATH_GRADED = 4    /* a road whose z is that of its surface, and not of the ground */
};

/* Polylines. Two are joined where an end of one equals a point of the other. May be empty. */
typedef struct oro_paths {
    uint32_t size;
    int32_t field_count;   /* length of fields */
    int64_t count;         /* paths */
    const int64_t *starts; /* count + 1 entries: path p has points starts[p] to starts[p + 1] - 1 */
    const oro_point *points; /* of all paths, two or more each */
    const double *widths;    /* full width at each point, in meters */
    const uint32_t *flags;   /* ORO_PATH_... of each path */
    const oro_field *fields; /* further values a point */
} oro_paths;

/* Loose points. May be empty. */
typedef struct oro_points {
    uint32_t size;
    int32_t field_count;           /* length of fields */
    int64_t count;                 /* length of points */
    const oro_point *points;       /* where they are */
    const oro_field *fields;       /* further values a point; "size" scales what is placed there */
    double largest_size, overhang; /* vacant */
} oro_points;

/* The side that two cells share. */
typedef struct oro_edge {
    int32_t sites[2];   /* the cells on either side; the second is -1 on the diagram's rim */
    int32_t corners[2]; /* its ends, which differ */
} oro_edge;

/* A Voronoi diagram, cut to a rectangle. */
typedef struct oro_cells {
    uint32_t size;
    int32_t site_count;        /* cells */
    int32_t corner_count;      /* length of corners */
    int32_t edge_count;        /* length of edges */
    const oro_point *sites;    /* z is the cell's height */
    const oro_point *corners;  /* each once, however many cells meet there */
    const oro_edge *edges;     /* each once */
    const int32_t *starts;     /* site_count + 1 entries into cell_edges */
    const int32_t *cell_edges; /* the edges of each cell, in order around it */
} oro_cells;

#endif
