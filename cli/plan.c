/* orograph plan: the shared stage and the shards, wired up for Ninja or Slurm. */
#include "base/digest.h"
#include "base/literal.h"
#include "base/path.h"
#include "cli/commands.h"
#include "cli/escape.h"

typedef struct {
    const char *(*quote)(const char *word);
    const char *program, *arguments; /* quoted */
    const char *stamps;              /* a folder */
    int32_t shards;
} plan;

static plan make_plan(const options *given, const char *(*quote)(const char *word))
{
    text arguments = {0};
    const char *file = given->words.items[0];
    text_add(&arguments, "%s", quote(*file == '-' ? format("./%s", file) : file));
    for (size_t i = 0; i < given->passed_on.count; i++)
        text_add(&arguments, " %s", quote(given->passed_on.items[i]));
    if (has_control_character(arguments.bytes))
        die(OROGRAPH_MISUSE, "a plan cannot hold an argument with a control character");
    digest identity = {0, 0};
    digest_add_string(&identity, format("%s %d", arguments.bytes, given->shards));
    return (plan){quote, quote(program_path()), arguments.bytes,
                  path_join(given->cache, format("plan-%.12s", digest_text(identity))),
                  given->shards};
}

/* Part 0 is the shared stage. */
static const char *stamp_of(const plan *work, int32_t part)
{
    return path_join(work->stamps, part ? format("shard-%d", part) : "shared");
}

static const char *command_of(const plan *work, int32_t part)
{
    return format("%s run %s %s --stamp %s", work->program, work->arguments,
                  part ? format("--shard %d/%d", part, work->shards) : "--stage shared",
                  work->quote(stamp_of(work, part)));
}

static const char *for_ninja_path(const char *path)
{
    if (strchr(path, '|'))
        die(OROGRAPH_MISUSE, "Ninja cannot name \"%s\", which has a |", path);
    return replaced(replaced(replaced(path, "$", "$$"), " ", "$ "), ":", "$:");
}

/* 0 is the shared stage. */
static int64_t part_of(const orograph_file *file, int32_t shards)
{
    return file->tile < 0 ? 0 : file->tile * shards / file->tile_count + 1;
}

static void add_ninja(text *out, const plan *work, const options *given, const orograph_run *run)
{
    text *files = NEW_ARRAY(text, work->shards + 1);
    for (const orograph_file *const *file = run->files; *file; file++)
        if ((*file)->is_written)
            text_add(&files[part_of(*file, work->shards)], " $\n    %s",
                     for_ninja_path(output_path(given, *file)));
    text_add(out, "# Made by \"orograph plan\". Make it again when the graph's list of outputs "
                  "changes.\nninja_required_version = 1.10\n\n"
                  "# restat, since an output whose bytes are the same keeps its time.\nrule "
                  "orograph\n  command = $run\n  description = orograph $part\n  restat = 1\n");
    for (int32_t part = 0; part <= work->shards; part++) {
        const char *stamp = stamp_of(work, part);
        text_add(out, "\nbuild %s%s%s: orograph %s\n", for_ninja_path(stamp),
                 files[part].length ? " |" : "", text_string(&files[part]),
                 part ? for_ninja_path(stamp_of(work, 0)) : "");
        const char *depfile =
            part ? "" : format(" --depfile %s", work->quote(format("%s.d", stamp)));
        text_add(out, "  run = %s\n",
                 replaced(format("%s%s", command_of(work, part), depfile), "$", "$$"));
        if (part)
            text_add(out, "  part = shard %d/%d\n", part, work->shards);
        else
            text_add(out, "  part = shared stage\n  depfile = %s.d\n", for_ninja_path(stamp));
    }
}

static const char slurm_frame[] =
#include "cli/slurm.sh.inc"
    ;

static void add_slurm(text *out, const plan *work)
{
    const char *stamps = for_shell(work->stamps);
    const char *shard = format(
        "%s run %s --shard \"$SLURM_ARRAY_TASK_ID/%d\" --stamp %s/shard-\"$SLURM_ARRAY_TASK_ID\"",
        work->program, work->arguments, work->shards, stamps);
    const char *settings = format(
        "folder=%s\nstamps=%s\nshards=%d\nshared=%s\nshard=%s\noutputs=%s\n",
        for_shell(path_resolved(".")), stamps, work->shards, for_shell(command_of(work, 0)),
        for_shell(shard), for_shell(format("%s outputs %s", work->program, work->arguments)));
    text_add(out, "%s",
             replaced(slurm_frame, "folder='' stamps='' shards='' shared='' shard='' outputs=''\n",
                      settings));
}

void plan_command(options *given)
{
    enum { NINJA, SLURM };
    int32_t kind;
    if (!given->format || !given->shards || !given->cache)
        die(OROGRAPH_MISUSE, "plan needs --format, --shards and --cache");
    if (given->stage || given->shard)
        die(OROGRAPH_MISUSE, "plan chooses --stage and --shard itself; leave them out");
    const char *fault = parse_choice(given->format, "ninja slurm", &kind);
    if (fault)
        die(OROGRAPH_MISUSE, "--format: %s", fault);
    const orograph_run *run = plan_run(given, open_session(given));
    const plan work = make_plan(given, kind == NINJA ? for_command : for_shell);
    text out = {0};
    if (kind == NINJA)
        add_ninja(&out, &work, given, run);
    else
        add_slurm(&out, &work);
    print_text(out.bytes);
}
