/* orograph plugin new: a folder with a working filter. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"
#include "engine/staging.h"
#include "plugin/home.h"

#include <unistd.h>

static const char source[] =
#include "core/cli/new/node.c.in.inc"
    ;
static const char makefile[] =
#include "core/cli/new/makefile.in.inc"
    ;
static const char example[] =
#include "core/cli/new/example.xml.in.inc"
    ;

static bool is_word(const char *word)
{
    return *word >= 'a' && *word <= 'z' &&
           !word[strspn(word, "abcdefghijklmnopqrstuvwxyz0123456789-_")];
}

static const char *for_makefile(const char *path)
{
    return replaced(replaced(for_shell(path), "$", "$$"), "#", "\\#");
}

static void stage_filled(const char *name, const char *file, const char *frame, const char *type)
{
    const char *filled = replaced(replaced(frame, "@TYPE@", type), "@NAME@", name);
    filled = replaced(filled, "@FLOAT_CFLAGS@", FLOAT_CFLAGS);
    filled = replaced(filled, "@PROGRAM@", for_makefile(executable_path()));
    text contents = {0};
    text_add(&contents, "%s",
             replaced(filled, "@HEADERS@", for_makefile(home_folder(HOME_HEADERS))));
    stage_text(path_join(name, file), &contents);
}

exit_status new_plugin_command(options *given)
{
    const char *type = given->words.items[0], *dot = strchr(type, '.');
    if (!dot || !is_word(copy_bytes(type, (size_t)(dot - type))) || !is_word(dot + 1))
        die(EXIT_USAGE,
            "\"%s\" is not like vendor.name: two words of small letters, digits and hyphens, each "
            "starting with a letter",
            type);
    const char *name = dot + 1;
    if (access(name, F_OK) == 0)
        die(EXIT_FAILED, "%s exists already; remove it, or choose another name", name);
    stage_filled(name, format("%s.c", name), source, type);
    stage_filled(name, "Makefile", makefile, type);
    stage_filled(name, "example.xml", example, type);
    commit_staged_files();
    tell(NORMAL, "made %s/; try: make -C %s check run", name, name);
    return EXIT_DONE;
}
