#include "vector/csv/csv.h"

static const oro_codec csv_codec =
    ORO_CODEC(.name = "CSV", .extensions = "csv", .reads = READABLE_TYPES, .writes = VECTOR_TYPES,
              .probe = probe_vector, .load = load_csv, .write = write_csv,
              .doc = "A header, then a row for each point, in world coordinates.");

static const oro_codec tsv_codec =
    ORO_CODEC(.name = "TSV", .extensions = "tsv txt", .reads = READABLE_TYPES,
              .probe = probe_vector, .load = load_csv, .doc = "A table, read like CSV.");

static const oro_node_type *const nodes[] = {&read_points_node, &read_paths_node, NULL};
static const oro_codec *const codecs[] = {&csv_codec, &tsv_codec, &svg_codec, NULL};

ORO_PLUGIN_OF(nodes, codecs)
