/* The table in which a node declares its ports and attributes. Include <orograph/plugin.h>.
 *
 * The host checks a graph against the table, fills the node's own struct from it, and makes the
 * reference, the schema and cache keys of it. An underscore in a name is a hyphen in a graph. */
#ifndef OROGRAPH_ATTR_H
#define OROGRAPH_ATTR_H

#include <orograph/view.h>

/* What a row of the table declares, with the C type that it fills and its value when absent. */
enum {
    ORO_ROLE_INPUT,   /* an edge; in a child's table an int32_t index into oro_node.in */
    ORO_ROLE_OUTPUT,  /* a port */
    ORO_ROLE_FLOAT,   /* float; NaN */
    ORO_ROLE_DOUBLE,  /* double; NaN. Use it for positions and lengths. */
    ORO_ROLE_INT,     /* int32_t; ORO_ABSENT */
    ORO_ROLE_BOOL,    /* int32_t, 0 or 1; ORO_ABSENT */
    ORO_ROLE_CHOICE,  /* int32_t index into choices; ORO_ABSENT */
    ORO_ROLE_TEXT,    /* const char *; NULL */
    ORO_ROLE_FILE,    /* const char *: a file to read, found and declared by the host; NULL */
    ORO_ROLE_NUMBERS, /* oro_numbers; empty */
    ORO_ROLE_COLOR,   /* oro_color, from #rgb, #rrggbb or #rrggbbaa; all NaN */
    ORO_ROLE_CHILDREN /* oro_children; empty */
};

#define ORO_ABSENT INT32_MIN

/* Bits of oro_attr.flags. */
enum {
    ORO_REQUIRED = 1,      /* a value without a default that must be given */
    ORO_OPTIONAL = 2,      /* an input without a default that may stay unconnected */
    ORO_WHOLE_NUMBERS = 4, /* a list of integers; "3x4" is then read as "3 4" */
    ORO_IN_METERS = 8,     /* an input that needs ground, so that a mask on it is an error */
    ORO_SEA_LEVEL = 16,    /* a number whose default is the sea level of <world>, if that has one */
    /* A file whose name may hold %x and %y. The host then only resolves it, and the node opens the
     * files that it stands for. */
    ORO_MAY_BE_PATTERN = 32
};

/* How a node reads a raster input. */
enum {
    ORO_HALO,     /* blocks get it on the node's grid, with `halo` more samples on each side */
    ORO_ANYWHERE, /* blocks or build ask for rectangles with oro_read */
    ORO_IN_BUILD, /* only build asks for rectangles, so blocks do not depend on it */
    ORO_WHOLE     /* build finds all of it in the port's `samples`; makes a whole-map node */
};

/* What an attribute is on the land, so that an editor can let it be dragged there. */
enum {
    ORO_HANDLE_NONE,
    ORO_HANDLE_X,        /* with the next ORO_HANDLE_Y, a place; the map's center if absent */
    ORO_HANDLE_Y,        /* that place's other half */
    ORO_HANDLE_PLACES,   /* a list of x y x y ...: one place, or several loose ones */
    ORO_HANDLE_LINE,     /* such a list, joined in order */
    ORO_HANDLE_RADIUS,   /* meters around the node's first place */
    ORO_HANDLE_DIRECTION /* degrees clockwise from north */
};

/* A list of finite numbers. */
typedef struct oro_numbers {
    const double *values;
    int64_t count;
} oro_numbers;

/* Child elements, in the order written, as an array of the child's own struct. */
typedef struct oro_children {
    const void *items;
    int64_t count;
} oro_children;

/* One row of a table. Make rows with the macros below; C++ needs further members in this order. */
typedef struct oro_attr {
    const char *name;                /* of the attribute, port or child element */
    uint32_t role;                   /* ORO_ROLE_... */
    uint32_t offset;                 /* where the value goes in the struct */
    uint32_t types;                  /* ports: an output with several takes its first input's */
    const char *preset;              /* the default as a graph would write it, or NULL for none */
    const char *choices;             /* the words of a choice, separated by spaces */
    const struct oro_attr *children; /* a child element's own table: values and inputs */
    uint32_t child_count;            /* rows in that table */
    uint32_t child_size;             /* size of the struct that it fills */
    uint32_t flags;                  /* ORO_REQUIRED, ORO_OPTIONAL, ... */
    uint32_t kind;                   /* rasters: ORO_KIND_...; of an input, what it is for */
    uint32_t access;                 /* raster inputs: ORO_HALO, ORO_ANYWHERE, ... */
    int32_t halo;                    /* raster inputs read with ORO_HALO: samples */
    int32_t min_count, max_count;    /* length of a list that is given; 0 sets no limit */
    const char *above;               /* numbers must be greater than this, if it is not NULL */
    const char *min, *max;           /* numbers must lie within these, where not NULL */
    const char *unit;                /* such as "degrees", or NULL; "m" limits values to +-1e12 */
    const char *doc;                 /* a sentence or two of help */
    const void *vacant;              /* NULL */
    const char *slider; /* for editors: the useful range of a number, such as "0 2000"; or NULL */
    uint32_t handle;    /* for editors: ORO_HANDLE_... */
} oro_attr;

#define ORO_COUNT(array) (sizeof(array) / sizeof((array)[0]))

/* Ports are numbered in the order of the table, inputs and outputs each from 0. The first input is
 * the main one. A heightmap input also takes a number; `.preset = "0"` gives it a default. */
#define ORO_INPUT(port, accepted, ...)                                                             \
    {                                                                                              \
        .name = (port), .role = ORO_ROLE_INPUT, .types = (accepted), __VA_ARGS__                   \
    }
#define ORO_OUTPUT(port, type, ...)                                                                \
    {                                                                                              \
        .name = (port), .role = ORO_ROLE_OUTPUT, .types = (type), __VA_ARGS__                      \
    }

/* A row that fills `field` of the struct `self`. A field of the wrong size does not compile. */
#define ORO_VALUE(self, field, its_role, type, ...)                                                \
    {                                                                                              \
        .name = #field, .role = (its_role),                                                        \
        .offset =                                                                                  \
            (uint32_t)(offsetof(self, field) +                                                     \
                       0 * sizeof(char[sizeof(((self *)0)->field) == sizeof(type) ? 1 : -1])),     \
        __VA_ARGS__                                                                                \
    }

/* Each takes the struct, its field and the default as text (or NULL), then any further members. */
#define ORO_FLOAT(self, field, ...)                                                                \
    ORO_VALUE(self, field, ORO_ROLE_FLOAT, float, .preset = __VA_ARGS__)
#define ORO_DOUBLE(self, field, ...)                                                               \
    ORO_VALUE(self, field, ORO_ROLE_DOUBLE, double, .preset = __VA_ARGS__)
#define ORO_INT(self, field, ...)                                                                  \
    ORO_VALUE(self, field, ORO_ROLE_INT, int32_t, .preset = __VA_ARGS__)
#define ORO_BOOL(self, field, ...)                                                                 \
    ORO_VALUE(self, field, ORO_ROLE_BOOL, int32_t, .preset = __VA_ARGS__)
#define ORO_TEXT(self, field, ...)                                                                 \
    ORO_VALUE(self, field, ORO_ROLE_TEXT, const char *, .preset = __VA_ARGS__)
#define ORO_FILE(self, field, ...)                                                                 \
    ORO_VALUE(self, field, ORO_ROLE_FILE, const char *, .preset = __VA_ARGS__)
#define ORO_NUMBERS(self, field, ...)                                                              \
    ORO_VALUE(self, field, ORO_ROLE_NUMBERS, oro_numbers, .preset = __VA_ARGS__)
#define ORO_COLOR(self, field, ...)                                                                \
    ORO_VALUE(self, field, ORO_ROLE_COLOR, oro_color, .preset = __VA_ARGS__)

/* One of `words`, such as "fbm ridged billow". */
#define ORO_CHOICE(self, field, word, words, ...)                                                  \
    ORO_VALUE(self, field, ORO_ROLE_CHOICE, int32_t, .preset = (word), .choices = (words),         \
              __VA_ARGS__)

/* Any number of child elements named like `field`, each filling one `child` through `table`. */
#define ORO_CHILDREN(self, field, child, table, ...)                                               \
    ORO_VALUE(self, field, ORO_ROLE_CHILDREN, oro_children, .children = (table),                   \
              .child_count = ORO_COUNT(table), .child_size = sizeof(child), __VA_ARGS__)

/* An input of a child element. Its port comes after the node's own, and `field` gets its number. */
#define ORO_CHILD_INPUT(child, field, accepted, ...)                                               \
    ORO_VALUE(child, field, ORO_ROLE_INPUT, int32_t, .types = (accepted), __VA_ARGS__)

/* Whether a float or double without a default was given. */
static inline int32_t oro_given(double value)
{
    return value == value;
}

#endif
