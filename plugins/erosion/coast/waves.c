/* Waves come in from the open sea in straight lines. Land stops them, and behind it they grow again
 * with the fetch. */
#include "erosion/coast/shore.h"

#include <orograph/math.h>
#include <stdbool.h>

enum { DIRECTIONS = 16 };
#define FULL_FETCH 15000 /* meters of water over which the wind raises a full sea */
#define AMBIENT 0.04f    /* the waves from any side, against those from the main one */

/* Adds the waves that travel one way, a line of cells at a time. */
static void sweep(oro_node *node, field sea, double cell, double turns, float weight, field energy)
{
    const float east = (float)-oro_sin_turns(turns), south = (float)oro_cos_turns(turns);
    const bool by_rows = fabsf(south) >= fabsf(east);
    const float ahead = by_rows ? south : east, drift = (by_rows ? east : south) / fabsf(ahead);
    const int64_t lines = by_rows ? sea.height : sea.width,
                  length = by_rows ? sea.width : sea.height;
    const int64_t along = by_rows ? 1 : sea.width, onward = by_rows ? sea.width : 1;
    const float growth = (float)(cell / FULL_FETCH) / fabsf(ahead), share = fabsf(drift);
    const uint64_t mark = oro_scratch_mark(node);
    /* Both have a cell of open sea at each end. */
    float *before = oro_scratch(node, length + 2, sizeof(float)),
          *now = oro_scratch(node, length + 2, sizeof(float));
    for (int64_t i = 0; i < length + 2; i++)
        before[i] = now[i] = 1;
    for (int64_t line = 0; line < lines; line++) {
        const int64_t first = (ahead > 0 ? line : lines - 1 - line) * onward;
        const float *own = before + 1, *beside = drift > 0 ? before : before + 2;
        for (int64_t i = 0; i < length; i++) {
            const float arriving = own[i] + (beside[i] - own[i]) * share + growth;
            now[i + 1] =
                oro_minf(arriving, 1) * oro_smoothstepf(0.1f, 0.6f, sea.at[first + i * along]);
            energy.at[first + i * along] += weight * now[i + 1];
        }
        float *const spare = before;
        before = now;
        now = spare;
        oro_progress(node, 0.4);
    }
    oro_scratch_rewind(node, mark);
}

static float weight_of(int32_t direction)
{
    const float facing = oro_maxf(oro_cos_turnsf((float)direction / DIRECTIONS), 0);
    return AMBIENT + facing * facing * facing;
}

field spread_waves(oro_node *node, field sea, double cell, float waves_from)
{
    const field energy = field_create(node, sea.width, sea.height);
    float onshore = 0;
    for (int32_t direction = -DIRECTIONS / 4; direction < DIRECTIONS / 4; direction++)
        onshore += weight_of(direction);
    for (int32_t direction = 0; direction < DIRECTIONS; direction++)
        sweep(node, sea, cell, waves_from / 360.0 + (double)direction / DIRECTIONS,
              weight_of(direction) / onshore, energy);
    return energy;
}
