/* Asks the caller once for each file that the disk lacks. */
#include "base/inputs.h"
#include "base/path.h"

/* Without "." and, as far as can be, without "..", which an archive does not know. */
static const char *name_to_ask_for(const file_supply *supply, const char *path)
{
    const char *hidden = supply->hidden_folder ? path_join(supply->hidden_folder, "") : NULL;
    if (hidden && starts_with(path, hidden))
        path += strlen(hidden);
    const size_t root = os_root_length(path);
    string_list parts = split(path + root, OS_SEPARATORS);
    size_t kept = 0;
    for (size_t i = 0; i < parts.count; i++)
        if (same(parts.items[i], "..") && kept && !same(parts.items[kept - 1], ".."))
            kept--;
        else if (!same(parts.items[i], "."))
            parts.items[kept++] = parts.items[i];
    text name = {0};
    text_add_bytes(&name, path, root);
    for (size_t i = 0; i < kept; i++)
        text_add(&name, "%s%s", i ? "/" : "", parts.items[i]);
    return text_string(&name);
}

static supplied_file *ask_for(file_supply *supply, const char *path)
{
    const char *name = name_to_ask_for(supply, path);
    oro_bytes given = {"", 0};
    before_callback();
    const int32_t answer = supply->supplier.find(supply->supplier.user, name, &given);
    after_callback();
    if (answer < 0)
        die(OROGRAPH_FAILED, "cannot read %s: the program failed to supply it", name);
    arena *usual = use_arena(&supply->memory);
    supplied_file *file = NEW(supplied_file);
    if (answer) {
        file->size = (size_t)given.size;
        file->bytes = copy_bytes(given.size ? given.data : "", file->size);
        digest_add(&file->contents, file->bytes, file->size);
    }
    table_add(&supply->files, format("%s", path), file);
    use_arena(usual);
    return file;
}

const supplied_file *find_supplied(const char *path)
{
    input_files *inputs = current_frame()->call->inputs;
    if (!inputs || !inputs->supply.supplier.find || os_status_of(path).kind != OS_ABSENT)
        return NULL;
    oro_cleanup held;
    hold_lock(&inputs->supply.lock, &held);
    const supplied_file *file = table_get(&inputs->supply.files, path);
    if (!file)
        file = ask_for(&inputs->supply, path);
    undo(&held);
    return file->bytes ? file : NULL;
}
