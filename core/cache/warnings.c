#include "cache/warnings.h"

void warn_once(step *about, const char *message)
{
    evaluation *run = about->run;
    oro_cleanup held;
    hold_lock(&run->lock, &held);
    bool is_new = true;
    for (size_t i = 0; i < run->warnings.count; i++)
        is_new &= run->warnings.items[i].about->origin != about->origin ||
                  !same(run->warnings.items[i].message, message);
    if (is_new)
        APPEND(run->warnings, (step_warning){about, format("%s", message)});
    undo(&held);
    if (is_new)
        warn(&about->origin->about, "%s", message);
}

bool has_warned(const step *one)
{
    for (size_t i = 0; i < one->run->warnings.count; i++)
        if (one->run->warnings.items[i].about == one)
            return true;
    return false;
}

oro_bytes warnings_up_to(const step *last)
{
    const evaluation *run = last->run;
    if (!run->warnings.count)
        return (oro_bytes){NULL, 0};
    bool *is_read = NEW_ARRAY(bool, run->steps.count);
    is_read[last->order] = true;
    for (size_t n = last->order + 1; n-- > 0;)
        for (size_t i = 0; is_read[n] && i < run->steps.items[n]->links.count; i++)
            is_read[run->steps.items[n]->links.items[i]->from->maker->order] = true;
    text told = {0};
    for (size_t i = 0; i < run->warnings.count; i++) {
        const step_warning *one = &run->warnings.items[i];
        if (!is_read[one->about->order])
            continue;
        text_add_bytes(&told, (const char *)&one->about->key, sizeof(digest));
        text_add_bytes(&told, one->message, strlen(one->message) + 1);
    }
    return (oro_bytes){told.bytes, told.length};
}

void retell_warnings(evaluation *run, oro_bytes told)
{
    const char *bytes = told.data;
    for (uint64_t at = 0; at + sizeof(digest) < told.size && !bytes[told.size - 1];) {
        digest key;
        memcpy(&key, bytes + at, sizeof key);
        const char *message = bytes + at + sizeof key;
        for (size_t n = 0; n < run->steps.count; n++)
            if (digests_match(run->steps.items[n]->key, key))
                warn_once(run->steps.items[n], message);
        at += sizeof key + strlen(message) + 1;
    }
}
