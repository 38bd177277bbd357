#include "erosion/erode/network.h"

network network_create(oro_node *node, patch frame, int32_t room)
{
    const int64_t cells = (int64_t)frame.rect.width * frame.rect.height;
    const network net = {.frame = frame,
                         .stations = oro_scratch(node, room, sizeof(station)),
                         .at = oro_scratch(node, cells, sizeof(int32_t))};
    memset(net.at, -1, (size_t)cells * sizeof(int32_t));
    return net;
}

const station **find_main_donors(oro_node *node, const network *net)
{
    const station **donors = oro_scratch(node, net->count, sizeof(const station *));
    for (int32_t i = 0; i < net->count; i++)
        donors[i] = NULL;
    for (const station *one = net->stations; one < net->stations + net->count; one++) {
        const station *next = station_after(net, one);
        if (!next)
            continue;
        const station **donor = &donors[next - net->stations];
        if (!*donor || one->water > (*donor)->water ||
            (one->water == (*donor)->water && one->direction < (*donor)->direction))
            *donor = one;
    }
    return donors;
}

spot straightened(const network *net, const station *one, const station *donor, double share)
{
    const spot own = spot_of(net, one);
    if (!donor || one->direction >= DRAINAGE_OUTLET)
        return own;
    const spot from = spot_of(net, donor), to = spot_after(net, one);
    const double east = to.x - from.x, south = to.y - from.y;
    const double aside = share * ((from.x - own.x) * south - (from.y - own.y) * east) /
                         (east * east + south * south + 1e-6);
    return (spot){own.x + aside * south, own.y - aside * east};
}
