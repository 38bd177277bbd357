/* orograph plugin new: a folder with a working filter. */
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"

static const char source[] =
#include "cli/new/node.c.in.inc"
    ;
static const char makefile[] =
#include "cli/new/makefile.in.inc"
    ;
static const char example[] =
#include "cli/new/example.xml.in.inc"
    ;

static const char rules[] =
#include "cli/new/rules.xml.in.inc"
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

static void stage_filled(const char *name, const char *file, const char *pattern, const char *type,
                         orograph_context *context)
{
    const char *filled = replaced(replaced(pattern, "@TYPE@", type), "@NAME@", name);
    filled = replaced(filled, "@ENDING@", OS_MODULE_ENDING);
    filled = replaced(filled, "@FLOAT_CFLAGS@", FLOAT_CFLAGS);
    filled = replaced(filled, "@PROGRAM@", for_makefile(program_path()));
    filled = replaced(filled, "@HEADERS@",
                      for_makefile(orograph_own_folder(context, OROGRAPH_FOLDER_HEADERS)));
    filled = replaced(filled, "@PLUGINS@",
                      for_makefile(orograph_own_folder(context, OROGRAPH_FOLDER_PLUGINS)));
    stage_text(own_files(), path_join(name, file), filled);
}

void new_plugin_command(options *given)
{
    const char *type = given->words.items[0], *dot = strchr(type, '.');
    if (!dot || !is_word(copy_bytes(type, (size_t)(dot - type))) || !is_word(dot + 1))
        die(OROGRAPH_MISUSE,
            "\"%s\" is not like vendor.name: two words of small letters, digits and hyphens, each "
            "starting with a letter",
            type);
    const char *name = dot + 1;
    if (os_status_of(name).kind != OS_ABSENT)
        die(OROGRAPH_FAILED, "%s exists already; remove it, or choose another name", name);
    orograph_context *context = open_plain_context(given);
    stage_filled(name, format("%s.c", name), source, type, context);
    stage_filled(name, "Makefile", makefile, type, context);
    stage_filled(name, "example.xml", example, type, context);
    stage_filled(name, "rules.xml", rules, type, context);
    commit_staged_files(own_files());
    note("made %s/; try: make -C %s check run", name, name);
}
