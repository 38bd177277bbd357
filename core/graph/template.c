/* The {...} in attributes. */
#include "base/path.h"
#include "graph/scope.h"
#include <orograph/kit/formula.h>

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>

enum { LONGEST_TEXT = 64 << 20 };

typedef struct {
    scope *in;
    const subject *about;
    const char *attribute, *formula;
} expression;

static bool refuse(const expression *at, const char *why)
{
    accept_value(
        at->about, at->attribute,
        format("in {%.60s%s}: %s", at->formula, strlen(at->formula) > 60 ? "..." : "", why));
    return false;
}

static value number_value(double number)
{
    return (value){.is_number = true, .number = number};
}

/* False if the world has no such name; its names are then suggested. */
static bool look_up_world(const loader *all, suggestion *search, value *result)
{
    const graph *loaded = all->graph;
    const struct {
        const char *name;
        double number;
    } known[] = {
        {"world.size", all->world_size.x},
        {"world.size_y", all->world_size.y},
        {"world.center_x", all->world_center.x},
        {"world.center_y", all->world_center.y},
        {"world.samples", (double)loaded->world.width},
        {"world.spacing", loaded->world.spacing},
        {"world.endless", loaded->world.margin > 0},
        {"world.sea_level", oro_given(loaded->sea_level) ? loaded->sea_level : 0},
        {"world.seed", (double)(int64_t)loaded->seed},
    };
    for (size_t i = 0; i < ORO_COUNT(known); i++) {
        if (same(search->typed, known[i].name)) {
            *result = number_value(known[i].number);
            if (same(search->typed, "world.seed")) /* of which a double holds only 53 bits */
                result->text = format("%" PRId64, (int64_t)loaded->seed);
            return true;
        }
        suggest(search, known[i].name);
    }
    return false;
}

/* Only parameters bring in text that the file does not hold. It is counted before it is copied,
 * compared or quoted in a message, since each can be twice as long as the last. */
static bool charge_for(const expression *at, const char *string)
{
    size_t *used = &at->in->loader->expanded_bytes;
    if (*used <= LONGEST_TEXT)
        *used += strlen(string);
    return *used <= LONGEST_TEXT ||
           accept_value(at->about, at->attribute,
                        "the graph's expressions use more text than the limit of 64 MiB");
}

static bool look_up(const expression *at, const char *name, value *result)
{
    param *named = table_get(&at->in->params, name);
    if (named) {
        const bool is_known = evaluate_param(at->in, named);
        *result = named->result;
        return is_known && (result->is_number || charge_for(at, result->text));
    }
    if (same(name, "repeat.index")) {
        *result = number_value((double)at->in->loader->turn);
        return result->number >= 0 ||
               refuse(at, "repeat.index needs a <use> with \"repeat\" around it");
    }
    suggestion search = {name, NULL};
    suggest(&search, "repeat.index");
    if (look_up_world(at->in->loader, &search, result))
        return at->in->loader->has_world ||
               refuse(at, format("the world cannot depend on %s", name));
    for (size_t i = 0; i < at->in->param_list.count && at->in->loader->suggestions_left-- > 0; i++)
        suggest(&search, at->in->param_list.items[i]->name);
    return refuse(
        at, format("there is no parameter \"%s\"%s", name,
                   did_you_mean(&search, "; declare it with <param>, or put text in 'quotes'")));
}

/* Replaces the first of an operator's arguments with its result. */
static bool apply(const expression *at, const formula_step *step, value *arguments)
{
    const bool compares = step->op >= FORMULA_EQUAL && step->op <= FORMULA_GREATER_EQUAL;
    double numbers[FORMULA_MAX_ARITY] = {0};
    if (step->op == FORMULA_IF && arguments[0].is_number && isfinite(arguments[0].number)) {
        arguments[0] = arguments[arguments[0].number != 0 ? 1 : 2];
        return true;
    }
    if (compares && !arguments[0].is_number && !arguments[1].is_number) {
        /* What is no number has a text. NOLINTNEXTLINE(clang-analyzer-core.NonNullParamChecker) */
        numbers[0] = (double)strcmp(arguments[0].text, arguments[1].text);
    } else {
        for (int32_t i = 0; i < formula_arity(step->op); i++) {
            if (!arguments[i].is_number)
                return refuse(at, format("\"%.*s\" needs a number, but '%s' is text",
                                         (int)step->length, step->text, arguments[i].text));
            numbers[i] = arguments[i].number;
        }
    }
    /* A fault must not hide behind a comparison or a minimum; only if() may discard one. */
    const bool is_sound = isfinite(numbers[0]) && isfinite(numbers[1]) && isfinite(numbers[2]);
    const bool is_logic = step->op == FORMULA_AND || step->op == FORMULA_OR;
    arguments[0] = number_value(is_sound || is_logic ? formula_apply(step->op, numbers) : NAN);
    return true;
}

static bool evaluate_in(const expression *at, formula_step *steps, value *stack, value *result)
{
    const size_t length = strlen(at->formula);
    formula_error error;
    const int32_t count = formula_parse(at->formula, length, steps, &error);
    if (!count)
        return refuse(at, format("%s (column %d)", error.message, error.column));
    value *top = stack;
    for (const formula_step *step = steps; step < steps + count; step++, top++) {
        top -= formula_arity(step->op);
        if (step->op == FORMULA_NUMBER)
            *top = number_value(step->number);
        else if (step->op == FORMULA_STRING)
            *top = (value){.text = copy_bytes(step->text, step->length)};
        else if (!(step->op == FORMULA_NAME ? look_up(at, copy_bytes(step->text, step->length), top)
                                            : apply(at, step, top)))
            return false;
    }
    *result = *stack;
    if (result->is_number && !isfinite(result->number))
        return refuse(at, "the result is not a finite number; look for a division by zero");
    if (!result->text)
        result->text = number_text(result->number);
    return true;
}

/* Not in the arena: the work takes 64 times the formula's length, at every use of its file. */
static bool evaluate(const expression *at, value *result)
{
    const size_t room = strlen(at->formula) + 1;
    formula_step *steps = calloc(room, sizeof *steps);
    value *stack = calloc(room, sizeof *stack);
    oro_cleanup of_steps = {free, steps, NULL}, of_stack = {free, stack, NULL};
    defer(&of_steps);
    defer(&of_stack);
    if (!steps || !stack)
        die_for_memory();
    const bool is_sound = evaluate_in(at, steps, stack, result);
    undo(&of_stack);
    undo(&of_steps);
    return is_sound;
}

/* The brace that ends an expression, passing over those in quotes; or NULL. */
static const char *closing_brace(const char *at)
{
    for (char quote = 0; *at; at++) {
        if (*at == '}' && !quote)
            return at;
        if (*at == '\'' || *at == '"')
            quote = (char)(!quote ? *at : quote == *at ? 0 : quote);
    }
    return NULL;
}

bool expand(scope *in, const subject *about, const attribute *written, value *result)
{
    text expanded = {0};
    const char *at = trimmed(written->value);
    *result = (value){.folder = path_folder(in->file)};
    while (*at) {
        if (*at != '{' || at[1] == '{') {
            const bool is_doubled = strchr("{}", *at) && at[1] == *at;
            const size_t length = 1 + (is_doubled ? 0 : strcspn(at + 1, "{}"));
            text_add_bytes(&expanded, at, length);
            at += length + is_doubled;
            continue;
        }
        const char *end = closing_brace(at);
        if (!end)
            return accept_value(
                about, written->name,
                "a \"{\" or a quote inside it is never closed; write {{ for a literal brace");
        value part = {0};
        if (!evaluate(
                &(expression){in, about, written->name, copy_bytes(at + 1, (size_t)(end - at - 1))},
                &part))
            return false;
        /* A file name belongs to the folder in which its start was written. */
        if (!expanded.length && part.folder && !part.is_number && *part.text)
            result->folder = part.folder;
        text_add(&expanded, "%s", part.text);
        at = end + 1;
    }
    result->text = trimmed(text_string(&expanded));
    return true;
}

orograph_status find_names(const char *written,
                           void (*each)(void *user, int64_t offset, int64_t length), void *user)
{
    formula_step *steps = calloc(strlen(written) + 1, sizeof *steps);
    orograph_status status = steps ? OROGRAPH_OK : OROGRAPH_FAILED;
    for (const char *at = strchr(written, '{'); at && steps; at = strchr(at + 1, '{')) {
        if (at[1] == '{') {
            at++;
            continue;
        }
        const char *end = closing_brace(at);
        formula_error error;
        const int32_t count =
            end ? formula_parse(at + 1, (size_t)(end - at - 1), steps, &error) : 0;
        for (const formula_step *step = steps; step < steps + count; step++)
            if (step->op == FORMULA_NAME)
                each(user, step->text - written, (int64_t)step->length);
        status = count ? status : OROGRAPH_INVALID;
        at = end ? end : at;
    }
    free(steps);
    return status;
}
