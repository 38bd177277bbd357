/* The codec for points and lines. */
#include "common/features.h"

#include <cpl_string.h>
#include <math.h>

#include "common/formats.h"
#include "gdal/datasets.h"
#include "gdal/kml.h"
#include "gdal/systems.h"

enum { FEATURES_PER_POLL = 256 };

typedef struct {
    session session;
    feature_list list;
    json_t *properties; /* an array of all features' */
    bool is_gpx;
} reader;

static void add_points(reader *r, OGRGeometryH geometry)
{
    for (int i = 0; i < OGR_G_GetPointCount(geometry); i++) {
        oro_point place = {0};
        OGR_G_GetPoint(geometry, i, &place.x, &place.y, &place.z);
        if (!isfinite(place.x + place.y))
            reject(&r->list, "a position is no number");
        /* GDAL gives a z of 0 where GPX has no height. */
        if (!OGR_G_Is3D(geometry) || (r->is_gpx && place.z == 0))
            place.z = NAN;
        paths_add(&r->list.lines, place, NAN);
    }
}

static void add_geometry(reader *r, OGRGeometryH geometry, bool is_ring)
{
    const OGRwkbGeometryType type = OGR_GT_Flatten(OGR_G_GetGeometryType(geometry));
    if (type != wkbPoint && type != wkbLineString) {
        for (int i = 0; i < OGR_G_GetGeometryCount(geometry); i++)
            add_geometry(r, OGR_G_GetGeometryRef(geometry, i),
                         type == wkbPolygon || type == wkbTriangle);
    } else if ((type == wkbPoint) != (r->list.source->type == ORO_POINTS)) {
        r->list.skipped++;
    } else if (type == wkbPoint) {
        add_points(r, geometry);
    } else if (OGR_G_GetPointCount(geometry) >
               1) { /* a GPS that lost its fix leaves shorter ones */
        add_points(r, geometry);
        end_line(&r->list, is_ring);
    }
}

static json_t *properties_of(const reader *r, OGRFeatureH from)
{
    json_t *properties = json_object();
    if (json_array_append_new(r->properties, properties) != 0)
        reject(&r->list, "there is no memory for it");
    for (int i = 0; i < OGR_F_GetFieldCount(from); i++) {
        OGRFieldDefnH field = OGR_F_GetFieldDefnRef(from, i);
        const OGRFieldType type = OGR_Fld_GetType(field);
        const char *name = OGR_Fld_GetNameRef(field);
        if (!OGR_F_IsFieldSetAndNotNull(from, i) || type == OFTBinary)
            continue;
        if (type == OFTInteger || type == OFTInteger64 || type == OFTReal)
            json_object_set_new(properties, name, json_real(OGR_F_GetFieldAsDouble(from, i)));
        else if (*OGR_F_GetFieldAsString(from, i))
            json_object_set_new(properties, name,
                                text_value(r->list.node, OGR_F_GetFieldAsString(from, i)));
    }
    return properties;
}

static void read_layer(reader *r, OGRLayerH layer)
{
    session *s = &r->session;
    const int64_t first = r->list.lines.points.count;
    const int32_t mark = s->count;
    OGR_L_ResetReading(layer);
    for (OGRFeatureH next; (next = own(s, FEATURE, OGR_L_GetNextFeature(layer)));
         free_since(s, mark)) {
        OGRGeometryH geometry = OGR_F_GetGeometryRef(next);
        if (geometry && OGR_G_HasCurveGeometry(geometry, FALSE))
            geometry = own(s, GEOMETRY, OGR_G_GetLinearGeometry(geometry, 0, NULL));
        begin_feature(&r->list, properties_of(r, next));
        /* A receiver's heights are too rough to build a road by. */
        if (r->is_gpx)
            r->list.flags &= ~(uint32_t)PATH_UNSTATED;
        if (geometry)
            add_geometry(r, geometry, false);
        end_feature(&r->list);
        if (r->list.number % FEATURES_PER_POLL == 0)
            oro_progress(s->node, 0);
    }
    if (s->error[0])
        fail_to_read(s, r->list.source->path);
    if (r->list.lines.points.count == first)
        return;
    OGRSpatialReferenceH stated = OGR_L_GetSpatialRef(layer);
    /* A GeoPackage has a system of this name where it knows none. */
    const bool is_known =
        stated && !STARTS_WITH_CI(OSRGetName(stated) ? OSRGetName(stated) : "", "Undefined");
    const map_system system = is_known ? describe_system(s, stated) : (map_system){0};
    oro_point *points = r->list.lines.points.items + first;
    const int64_t count = r->list.lines.points.count - first;
    scale_heights(s->node, r->list.source, &system.georef, system.height_unit, points, count);
    place_points(s->node, r->list.source, &system.georef, points, count);
}

/* GDAL shows the points of GPX tracks and routes a second time, as layers of their own. */
static bool is_wanted(const oro_source *source, GDALDatasetH dataset, OGRLayerH layer)
{
    const char *name = OGR_L_GetName(layer);
    if (source->channel_name)
        return EQUAL(name, source->channel_name);
    return !has_driver(dataset, "GPX") || !strstr(name, "_points");
}

static GDALDatasetH open_features(session *s, const oro_source *source)
{
    GDALDatasetH dataset = open_dataset(s, source->state, GDAL_OF_VECTOR);
    if (!dataset)
        fail_to_read(s, source->path);
    s->error[0] = '\0';
    return dataset;
}

static void check_layer(const session *s, const oro_source *source, GDALDatasetH dataset)
{
    const char *all = "";
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++) {
        OGRLayerH layer = GDALDatasetGetLayer(dataset, i);
        if (is_wanted(source, dataset, layer))
            return;
        all = oro_format(s->node, "%.300s%s%s", all, *all ? ", " : "", OGR_L_GetName(layer));
    }
    if (source->channel_name)
        oro_fail(s->node, "%s has no layer \"%s\"; give one of these as \"layer\": %s",
                 source->path, source->channel_name, all);
}

static bool is_kml(const char *name)
{
    return GDALIdentifyDriverEx(name, GDAL_OF_VECTOR, WORDS("KML"), NULL);
}

static void probe_features(oro_node *node, oro_source *source)
{
    probe_vector(node, source);
    session s;
    begin_session(&s, node);
    source->state = (void *)admit_file(&s, source->path, GDAL_OF_VECTOR);
    if (!is_kml(source->state)) {
        GDALDatasetH dataset = open_features(&s, source);
        check_layer(&s, source, dataset);
        declare_dataset(&s, dataset);
    }
    end_session(&s);
    source->honors_name = 1;
}

static void drop_properties(void *data)
{
    json_decref(((reader *)data)->properties);
}

static void read_layers(reader *r, const oro_source *source)
{
    GDALDatasetH dataset = open_features(&r->session, source);
    r->is_gpx = has_driver(dataset, "GPX");
    for (int i = 0; i < GDALDatasetGetLayerCount(dataset); i++)
        if (is_wanted(source, dataset, GDALDatasetGetLayer(dataset, i)))
            read_layer(r, GDALDatasetGetLayer(dataset, i));
}

static void load_features(oro_node *node, oro_source *source)
{
    reader r = {.list = {.node = node, .source = source, .lines.node = node}};
    oro_cleanup properties = {.undo = drop_properties, .data = &r};
    oro_defer(node, &properties);
    r.properties = json_array();
    begin_session(&r.session, node);
    if (is_kml(source->state)) {
        read_kml(&r.session, source->state, &r.list, r.properties);
        place_points(node, source, &(oro_georef){.in_degrees = 1}, r.list.lines.points.items,
                     r.list.lines.points.count);
    } else {
        read_layers(&r, source);
    }
    end_session(&r.session);
    check_features(&r.list);
    finish_features(&r.list);
    oro_undo(node, &properties);
}

const oro_codec features_codec =
    ORO_CODEC(.name = "OGR", .extensions = OGR_EXTENSIONS, .reads = READABLE_TYPES,
              .probe = probe_features, .load = load_features,
              .doc = "GPX, KML, Shapefile and GeoPackage, taken into the map's coordinate system.");
