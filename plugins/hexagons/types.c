/* The table of types, and which of them each tile gets. */
#include "common/legend.h"
#include "hexmap.h"
#include <orograph/kit/fbm.h>

#define SPACES " \t\r\n"

/* The deviation of the type noise, by which its values become shares of the map. */
#define TYPE_DEVIATION 0.36

static const tile_type built_in[PROFILES] = {
    {"water", "W", PROFILE_WATER, 0, 0.32, {0.33f, 0.58f, 0.68f, 1}},
    {"plain", "P", PROFILE_PLAIN, 0, 0.36, {0.52f, 0.62f, 0.35f, 1}},
    {"hill", "H", PROFILE_HILL, 0, 0.17, {0.56f, 0.56f, 0.35f, 1}},
    {"mountain", "M", PROFILE_MOUNTAIN, 0, 0.15, {0.62f, 0.59f, 0.55f, 1}},
};

static void check_element(const hexmap *m, oro_node *node, const tile_type *element)
{
    if (!element->name[0])
        oro_fail(node, "a type has an empty \"name\"; give it one, such as \"forest\"");
    if (has_slash_or_control(element->name))
        oro_fail(node, "a type's \"name\" may hold neither a slash nor a control character");
    const char *letter = element->letter;
    if (letter && (letter[0] <= ' ' || letter[0] > '~' || letter[1]))
        oro_fail(node, "the \"letter\" of type \"%s\" must be one ASCII character, such as \"F\"",
                 element->name);
    for (const tile_type *earlier = m->type.items; earlier < element; earlier++)
        if (strcmp(earlier->name, element->name) == 0)
            oro_fail(node, "type \"%s\" is given twice; merge the two", element->name);
}

/* A built-in type keeps its place, and whatever the element leaves out. */
static void merge_element(hexmap *m, oro_node *node, const tile_type *element)
{
    int32_t at = 0;
    while (at < PROFILES && strcmp(built_in[at].name, element->name) != 0)
        at++;
    const bool is_new = at == PROFILES;
    if (is_new && m->type_count == MOST_TYPES)
        oro_fail(node, "there are too many types; the limit is %d", MOST_TYPES);

    tile_type *type = &m->types[is_new ? m->type_count++ : at];
    *type = *element;
    if (type->profile == ORO_ABSENT)
        type->profile = is_new ? PROFILE_PLAIN : at;
    if (!type->letter && !is_new)
        type->letter = built_in[at].letter;
    if (!oro_given(type->share) && is_new)
        type->share = 0;
    if (!oro_given(type->color.r))
        type->color = built_in[is_new ? type->profile : at].color;
}

static void check_letters(const hexmap *m, oro_node *node)
{
    const tile_type *types = m->types;
    for (int32_t i = 0; i < m->type_count; i++)
        for (int32_t k = 0; k < i && types[i].letter; k++)
            if (types[k].letter && types[k].letter[0] == types[i].letter[0])
                oro_fail(node, "types \"%s\" and \"%s\" both have the letter \"%s\"; change one",
                         types[k].name, types[i].name, types[i].letter);
}

/* Built-in types without a share of their own divide what the others leave. */
static void settle_shares(hexmap *m, oro_node *node)
{
    double taken = 0, open = 0;
    for (int32_t i = 0; i < m->type_count; i++)
        if (oro_given(m->types[i].share))
            taken += m->types[i].share;
        else
            open += built_in[i].share;
    if (taken > 1 + 1e-9 || (open == 0 && taken < 1 - 1e-9))
        oro_fail(node, "the types' shares add up to %g; make that 1%s", taken,
                 open > 0 ? " or less" : ", or leave out that of a built-in type");
    for (int32_t i = 0; i < PROFILES; i++)
        if (!oro_given(m->types[i].share))
            m->types[i].share = built_in[i].share / open * oro_max(1 - taken, 0);
}

void define_types(hexmap *m, oro_node *node)
{
    for (; m->type_count < PROFILES; m->type_count++) {
        m->types[m->type_count] = built_in[m->type_count];
        m->types[m->type_count].level = NAN;
        m->types[m->type_count].share = NAN;
    }
    const tile_type *elements = m->type.items;
    for (int64_t i = 0; i < m->type.count; i++) {
        check_element(m, node, &elements[i]);
        merge_element(m, node, &elements[i]);
    }
    const float levels[PROFILES] = {m->water_bottom, 0, m->hill_level, m->mountain_top};
    for (int32_t i = 0; i < m->type_count; i++)
        if (!oro_given(m->types[i].level))
            m->types[i].level = levels[m->types[i].profile];
    check_letters(m, node);
    settle_shares(m, node);
}

/* Or -1 if no type has that letter. */
static int32_t type_with_letter(const hexmap *m, char letter)
{
    for (int32_t i = 0; i < m->type_count; i++)
        if (m->types[i].letter && m->types[i].letter[0] == letter)
            return i;
    return -1;
}

static void refuse_letter(const hexmap *m, oro_node *node, const char *letter, hexagon at)
{
    const char *known = "";
    for (int32_t i = 0; i < m->type_count; i++)
        if (m->types[i].letter)
            known = oro_format(node, "%s%s%s (%s)", known, *known ? ", " : "", m->types[i].letter,
                               m->types[i].name);
    int length = 1;
    while (((unsigned char)letter[length] & 0xc0) == 0x80) /* the rest of a UTF-8 character */
        length++;
    oro_fail(node,
             "\"map\" has the unknown letter \"%.*s\" at row %d, column %d (counted from 0); use "
             "one of %s, or add a <type>",
             length, letter, at.row, at.column, known);
}

static void check_row(const hexmap *m, oro_node *node, const char *word, int32_t row,
                      int32_t columns)
{
    const int32_t length = (int32_t)strcspn(word, SPACES);
    for (int32_t column = 0; column < length; column++)
        if (type_with_letter(m, word[column]) < 0)
            refuse_letter(m, node, word + column, (hexagon){column, row});
    if (length != columns)
        oro_fail(node,
                 "\"map\" is ragged at row %d, column %d (counted from 0): that row has %d letters "
                 "and the first has %d; make all rows as long",
                 row, length < columns ? length : columns, length, columns);
}

static int32_t size_from_map(oro_node *node, const char *attribute, int32_t given, int32_t found)
{
    if (found < 1 || found > MOST_TILES_A_SIDE)
        oro_fail(node, "\"map\" has %d %s; give it 1 to %d", found, attribute, MOST_TILES_A_SIDE);
    if (given != ORO_ABSENT && given != found)
        oro_fail(node, "\"%s\" is %d, but \"map\" has %d; leave \"%s\" out", attribute, given,
                 found, attribute);
    return found;
}

void measure_layout(hexmap *m, oro_node *node)
{
    if (!m->map) {
        m->columns = m->columns == ORO_ABSENT ? 24 : m->columns;
        m->rows = m->rows == ORO_ABSENT ? 18 : m->rows;
        return;
    }
    if (node->in[IN_TYPE_NOISE]->type)
        oro_fail(node, "\"map\" and \"type-noise\" both choose the types; leave one out");
    const char *word = m->map + strspn(m->map, SPACES);
    const int32_t columns = (int32_t)strcspn(word, SPACES);
    int32_t rows = 0;
    for (; *word; word += columns + (int64_t)strspn(word + columns, SPACES))
        check_row(m, node, word, rows++, columns);
    m->rows = size_from_map(node, "rows", m->rows, rows);
    m->columns = size_from_map(node, "columns", m->columns, columns);
}

static bool lies_lower(const tile_type *a, const tile_type *b)
{
    return a->profile != b->profile ? a->profile < b->profile : a->level < b->level;
}

/* Each type takes the noise from its threshold up to the next. They are stacked as they lie, from
 * the deepest water to the highest mountain. */
static void find_thresholds(const hexmap *m, double *thresholds)
{
    for (int32_t i = 0; i < m->type_count; i++) {
        thresholds[i] = 0;
        for (int32_t k = 0; k < m->type_count; k++)
            if (lies_lower(&m->types[k], &m->types[i]) ||
                (k < i && !lies_lower(&m->types[i], &m->types[k])))
                thresholds[i] += m->types[k].share;
    }
}

static uint8_t type_for_noise(const hexmap *m, const double *thresholds, float noise)
{
    /* The share of the noise that lies lower, by a logistic curve fitted to the normal one. */
    const double z = noise / TYPE_DEVIATION;
    const double rank = 1 / (1 + oro_exp(-z * (1.5976 + 0.0706 * z * z)));
    int32_t found = -1;
    for (int32_t i = 0; i < m->type_count; i++)
        if (m->types[i].share > 0 && thresholds[i] <= rank &&
            (found < 0 || thresholds[i] > thresholds[found]))
            found = i;
    return (uint8_t)found;
}

/* The input's value at the center of each tile, in z. */
static oro_point *sample_type_input(const hexmap *m, oro_node *node)
{
    oro_point *centers = oro_alloc(node, tile_count(m), sizeof *centers);
    for (int32_t i = 0; i < tile_count(m); i++)
        centers[i] = in_meters(m, center_of(hexagon_at(m, i)));
    oro_drape_level(node, IN_TYPE_NOISE, 0, centers, tile_count(m));
    return centers;
}

static void make_type_noise(const hexmap *m, int32_t row, float *noise)
{
    double x[MOST_TILES_A_SIDE], y[MOST_TILES_A_SIDE];
    for (int32_t column = 0; column < m->columns; column++) {
        const oro_point center = center_of((hexagon){column, row});
        x[column] = center.x;
        y[column] = center.y;
    }
    const fbm octaves = {oro_hash2(m->seed, DRAW_TYPE, m->type_seed),
                         m->type_wavelength / m->radius, 3, 0.55f};
    fbm_points(&octaves, x, y, m->columns, noise);
}

static void generate_types(hexmap *m, oro_node *node)
{
    double thresholds[MOST_TYPES];
    find_thresholds(m, thresholds);
    const oro_point *input = node->in[IN_TYPE_NOISE]->type ? sample_type_input(m, node) : NULL;
    float noise[MOST_TILES_A_SIDE];
    for (int32_t row = 0, i = 0; row < m->rows; row++) {
        if (!input)
            make_type_noise(m, row, noise);
        for (int32_t column = 0; column < m->columns; column++, i++)
            m->tiles[i].type =
                type_for_noise(m, thresholds, input ? input_noise(m, input[i].z) : noise[column]);
    }
    oro_release(node, input);
}

void assign_types(hexmap *m, oro_node *node)
{
    if (!m->map) {
        generate_types(m, node);
        return;
    }
    tile *next = m->tiles;
    for (const char *letter = m->map; *letter; letter++)
        if (!strchr(SPACES, *letter))
            next++->type = (uint8_t)type_with_letter(m, *letter);
}
