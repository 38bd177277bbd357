#include "vector/csv.h"

const oro_codec csv_codec =
    ORO_CODEC(.name = "CSV", .extensions = "csv", .writes = VECTOR_TYPES, .write = write_csv,
              .doc = "A header, then a row for each point, in world coordinates.");

ORO_CODECS(&csv_codec)
