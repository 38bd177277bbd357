/* The change that "orograph pin" makes in a graph's text, which must leave it well formed. */
#include "base/splice.h"
#include "../common/fuzz.h"
#include "base/xml.h"

#include <setjmp.h>

static jmp_buf refused;

/* The linker sends a refusal here. */
ORO_NORETURN void __wrap_die(orograph_status status, const char *format, ...)
{
    (void)status, (void)format;
    longjmp(refused, 1);
}

static bool is_pinned(const element *owner)
{
    for (size_t i = 0; i < owner->attributes.count; i++)
        if (same(owner->attributes.items[i].name, "pinned"))
            return same(owner->attributes.items[i].value, "a.pin");
    return false;
}

void try_input(const uint8_t *data, size_t size)
{
    text before = {0};
    text_add_bytes(&before, (const char *)data, size);
    const element *root = parse_xml("0.xml", &before);
    if (!root || !root->children.count)
        return;
    const size_t last = root->children.count - 1;
    if (!root->children.items[last]->attributes.count)
        return;
    if (setjmp(refused))
        return;
    const text after = with_attribute("0.xml", &before, last, "pinned", "a.pin");
    const element *changed = parse_xml("0.xml", &after);
    REQUIRE(changed && changed->children.count == last + 1 &&
            is_pinned(changed->children.items[last]));
}
