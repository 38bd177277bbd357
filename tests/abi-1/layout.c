/* The layout of ABI 1 where pointers have 64 bits. Every later header must compile this. */
#include <orograph/plugin.h>

#define AT(member, offset) (offsetof(STRUCT, member) == (offset))

#define STRUCT oro_grid
_Static_assert(AT(width, 0) && AT(height, 8) && AT(spacing, 16) && AT(origin_x, 24) &&
                   AT(origin_y, 32) && AT(margin, 40) && sizeof(STRUCT) == 48,
               "oro_grid");
#undef STRUCT

#define STRUCT oro_rect
_Static_assert(AT(x, 0) && AT(y, 8) && AT(width, 16) && AT(height, 20) && sizeof(STRUCT) == 24,
               "oro_rect");
#undef STRUCT

#define STRUCT oro_view
_Static_assert(AT(data, 0) && AT(stride, 8) && AT(plane, 16) && sizeof(STRUCT) == 24, "oro_view");
#undef STRUCT

#define STRUCT oro_color
_Static_assert(AT(r, 0) && AT(g, 4) && AT(b, 8) && AT(a, 12) && sizeof(STRUCT) == 16, "oro_color");
#undef STRUCT

#define STRUCT oro_point
_Static_assert(AT(x, 0) && AT(y, 8) && AT(z, 16) && sizeof(STRUCT) == 24, "oro_point");
#undef STRUCT

#define STRUCT oro_georef
_Static_assert(AT(size, 0) && AT(epsg, 4) && AT(east, 8) && AT(north, 16) && AT(east_step, 24) &&
                   AT(north_step, 32) && AT(in_degrees, 40) && AT(key_count, 44) && AT(keys, 48) &&
                   AT(key_numbers, 56) && AT(key_number_count, 64) && AT(key_text, 72) &&
                   AT(wkt, 80) && sizeof(STRUCT) >= 88,
               "oro_georef");
#undef STRUCT

#define STRUCT oro_field
_Static_assert(AT(name, 0) && AT(type, 8) && AT(components, 12) && AT(values, 16) &&
                   sizeof(STRUCT) == 24,
               "oro_field");
#undef STRUCT

#define STRUCT oro_material
_Static_assert(AT(name, 0) && AT(color, 8) && AT(roughness, 24) && AT(metalness, 28) &&
                   sizeof(STRUCT) == 32,
               "oro_material");
#undef STRUCT

#define STRUCT oro_part
_Static_assert(AT(first, 0) && AT(count, 8) && AT(material, 16) && AT(column, 20) && AT(row, 24) &&
                   AT(level, 28) && sizeof(STRUCT) == 32,
               "oro_part");
#undef STRUCT

#define STRUCT oro_mesh
_Static_assert(AT(size, 0) && AT(field_count, 4) && AT(origin, 8) && AT(vertex_count, 32) &&
                   AT(triangle_count, 40) && AT(positions, 48) && AT(indices, 56) &&
                   AT(normals, 64) && AT(uvs, 72) && AT(colors, 80) && AT(fields, 88) &&
                   AT(material_count, 96) && AT(part_count, 100) && AT(materials, 104) &&
                   AT(parts, 112) && sizeof(STRUCT) >= 120,
               "oro_mesh");
#undef STRUCT

#define STRUCT oro_paths
_Static_assert(AT(size, 0) && AT(field_count, 4) && AT(count, 8) && AT(starts, 16) &&
                   AT(points, 24) && AT(widths, 32) && AT(flags, 40) && AT(fields, 48) &&
                   sizeof(STRUCT) >= 56,
               "oro_paths");
#undef STRUCT

#define STRUCT oro_points
_Static_assert(AT(size, 0) && AT(field_count, 4) && AT(count, 8) && AT(points, 16) &&
                   AT(fields, 24) && sizeof(STRUCT) >= 32,
               "oro_points");
#undef STRUCT

#define STRUCT oro_edge
_Static_assert(AT(sites, 0) && AT(corners, 8) && sizeof(STRUCT) == 16, "oro_edge");
#undef STRUCT

#define STRUCT oro_cells
_Static_assert(AT(size, 0) && AT(site_count, 4) && AT(corner_count, 8) && AT(edge_count, 12) &&
                   AT(sites, 16) && AT(corners, 24) && AT(edges, 32) && AT(starts, 40) &&
                   AT(cell_edges, 48) && sizeof(STRUCT) >= 56,
               "oro_cells");
#undef STRUCT

#define STRUCT oro_numbers
_Static_assert(AT(values, 0) && AT(count, 8) && sizeof(STRUCT) == 16, "oro_numbers");
#undef STRUCT

#define STRUCT oro_children
_Static_assert(AT(items, 0) && AT(count, 8) && sizeof(STRUCT) == 16, "oro_children");
#undef STRUCT

#define STRUCT oro_attr
_Static_assert(AT(name, 0) && AT(role, 8) && AT(offset, 12) && AT(types, 16) && AT(preset, 24) &&
                   AT(choices, 32) && AT(children, 40) && AT(child_count, 48) &&
                   AT(child_size, 52) && AT(flags, 56) && AT(kind, 60) && AT(access, 64) &&
                   AT(halo, 68) && AT(min_count, 72) && AT(max_count, 76) && AT(above, 80) &&
                   AT(min, 88) && AT(max, 96) && AT(unit, 104) && AT(doc, 112) &&
                   sizeof(STRUCT) >= 120,
               "oro_attr");
#undef STRUCT

#define STRUCT oro_port
_Static_assert(AT(size, 0) && AT(type, 4) && AT(kind, 8) && AT(channels, 12) && AT(names, 16) &&
                   AT(colors, 24) && AT(georef, 32) && AT(tile_columns, 40) && AT(tile_rows, 44) &&
                   AT(levels, 48) && AT(is_number, 52) && AT(number, 56) && AT(source, 64) &&
                   AT(grid, 112) && AT(access, 160) && AT(halo, 164) && AT(needs_range, 168) &&
                   AT(low, 172) && AT(high, 176) && AT(wanted, 180) && AT(samples, 184) &&
                   AT(geometry, 192) && sizeof(STRUCT) >= 200,
               "oro_port");
#undef STRUCT

#define STRUCT oro_node
_Static_assert(AT(size, 0) && AT(in_count, 4) && AT(host, 8) && AT(in, 16) && AT(out, 24) &&
                   AT(world, 32) && AT(seed, 40) && AT(grid, 48) && AT(memory, 96) &&
                   AT(is_whole_map, 104) && sizeof(STRUCT) >= 112,
               "oro_node");
#undef STRUCT

#define STRUCT oro_block
_Static_assert(AT(size, 0) && AT(node, 8) && AT(rect, 16) && AT(in, 40) && AT(out, 48) &&
                   sizeof(STRUCT) >= 56,
               "oro_block");
#undef STRUCT

#define STRUCT oro_row
_Static_assert(AT(size, 0) && AT(count, 4) && AT(node, 8) && AT(x, 16) && AT(y, 24) && AT(in, 32) &&
                   AT(out, 40) && sizeof(STRUCT) >= 48,
               "oro_row");
#undef STRUCT

#define STRUCT oro_dataset
_Static_assert(AT(size, 0) && AT(type, 4) && AT(kind, 8) && AT(channels, 12) && AT(names, 16) &&
                   AT(grid, 24) && AT(georef, 72) && AT(low, 80) && AT(high, 88) &&
                   AT(geometry, 96) && AT(read, 104) && AT(context, 112) && AT(bits, 120) &&
                   sizeof(STRUCT) >= 128,
               "oro_dataset");
#undef STRUCT

#define STRUCT oro_source
_Static_assert(AT(size, 0) && AT(type, 4) && AT(path, 8) && AT(stream, 16) && AT(width, 24) &&
                   AT(height, 32) && AT(spacing_x, 40) && AT(spacing_y, 48) && AT(georef, 56) &&
                   AT(state, 64) && AT(geometry, 72) && AT(channel, 80) && AT(encoding, 84) &&
                   AT(big_endian, 88) && AT(overrides_spacing, 92) && AT(honors_channel, 96) &&
                   AT(has_no_voids, 100) && AT(is_unitless, 104) && AT(full_scale, 112) &&
                   AT(low, 120) && AT(high, 128) && AT(records_range, 136) && AT(samples, 144) &&
                   sizeof(STRUCT) >= 152,
               "oro_source");
#undef STRUCT

#define STRUCT oro_codec
_Static_assert(AT(size, 0) && AT(name, 8) && AT(extensions, 16) && AT(signatures, 24) &&
                   AT(reads, 32) && AT(writes, 36) && AT(flags, 40) && AT(probe, 48) &&
                   AT(load, 56) && AT(region, 64) && AT(write, 72) && AT(doc, 80) &&
                   sizeof(STRUCT) >= 88,
               "oro_codec");
#undef STRUCT

#define STRUCT oro_host
_Static_assert(AT(size, 0) && AT(extension, 8) && AT(fail, 16) && AT(warn, 24) && AT(note, 32) &&
                   AT(progress, 40) && AT(alloc, 48) && AT(resize, 56) && AT(release, 64) &&
                   AT(scratch, 72) && AT(scratch_mark, 80) && AT(scratch_rewind, 88) &&
                   AT(format, 96) && AT(format_number, 104) && AT(parallel, 112) &&
                   AT(take_turn, 120) && AT(read, 128) && AT(drape, 136) && AT(declare_file, 144) &&
                   AT(should_write, 152) && AT(create, 160) && AT(open, 168) &&
                   AT(stream_size, 176) && AT(read_bytes, 184) && AT(append, 192) &&
                   AT(print, 200) && AT(close, 208) && AT(find_reader, 216) &&
                   AT(find_writer, 224) && AT(write_file, 232) && sizeof(STRUCT) >= 240,
               "oro_host");
#undef STRUCT

#define STRUCT oro_node_type
_Static_assert(AT(size, 0) && AT(self_size, 4) && AT(attrs, 8) && AT(attr_count, 16) &&
                   AT(attr_stride, 20) && AT(name, 24) && AT(flags, 32) && AT(prepare, 40) &&
                   AT(build, 48) && AT(block, 56) && AT(row, 64) && AT(doc, 72) &&
                   AT(example, 80) && sizeof(STRUCT) >= 88,
               "oro_node_type");
#undef STRUCT

#define STRUCT oro_plugin
_Static_assert(AT(size, 0) && AT(abi, 4) && AT(nodes, 8) && AT(codecs, 16) && AT(extension, 24) &&
                   sizeof(STRUCT) >= 32,
               "oro_plugin");
#undef STRUCT

_Static_assert(ORO_HEIGHTMAP == 1 && ORO_LAYERS == 2 && ORO_MESH == 4 && ORO_PATHS == 8 &&
                   ORO_POINTS == 16 && ORO_CELLS == 32 && ORO_RASTER == 3 && ORO_GEOMETRY == 60,
               "a constant changed");

_Static_assert(ORO_KIND_HEIGHT == 0 && ORO_KIND_MASK == 1 && ORO_KIND_WEIGHTS == 2 &&
                   ORO_KIND_COLOR == 3 && ORO_KIND_NORMAL == 4 && ORO_KIND_LABEL == 5 &&
                   ORO_KIND_SAME == 6,
               "a constant changed");

_Static_assert(ORO_FIELD_DOUBLE == 0 && ORO_FIELD_FLOAT == 1 && ORO_FIELD_TEXT == 2,
               "a constant changed");

_Static_assert(ORO_PATH_DOWNHILL == 1 && ORO_PATH_OUTLINE == 2, "a constant changed");

_Static_assert(ORO_ROLE_INPUT == 0 && ORO_ROLE_OUTPUT == 1 && ORO_ROLE_FLOAT == 2 &&
                   ORO_ROLE_DOUBLE == 3 && ORO_ROLE_INT == 4 && ORO_ROLE_BOOL == 5 &&
                   ORO_ROLE_CHOICE == 6 && ORO_ROLE_TEXT == 7 && ORO_ROLE_FILE == 8 &&
                   ORO_ROLE_NUMBERS == 9 && ORO_ROLE_COLOR == 10 && ORO_ROLE_CHILDREN == 11,
               "a constant changed");

_Static_assert(ORO_REQUIRED == 1 && ORO_OPTIONAL == 2 && ORO_WHOLE_NUMBERS == 4,
               "a constant changed");

_Static_assert(ORO_HALO == 0 && ORO_ANYWHERE == 1 && ORO_IN_BUILD == 2 && ORO_WHOLE == 3,
               "a constant changed");

_Static_assert(ORO_ENCODING_NONE == 0 && ORO_ENCODING_TERRAIN_RGB == 1 &&
                   ORO_ENCODING_TERRARIUM == 2,
               "a constant changed");

_Static_assert(ORO_CODEC_NEEDS_RANGE == 1 && ORO_CODEC_RGBA == 2 && ORO_CODEC_NEEDS_PRJ == 4,
               "a constant changed");

_Static_assert(ORO_READS == 0 && ORO_WRITES == 1 && ORO_WRITES_TILE == 2, "a constant changed");

_Static_assert(ORO_NUMBER_SIZE == 32, "a constant changed");

_Static_assert(ORO_SEEDED == 1 && ORO_GENERATOR == 2 && ORO_NO_MASK == 4, "a constant changed");
