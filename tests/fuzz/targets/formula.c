/* Expressions: the parser alone, then the expr node, which compiles and runs what it gives. */
#include "../common/trial.h"
#include <orograph/kit/formula.h>

#include <stdlib.h>

/* Its callers size their stacks by the steps, and never check for an empty one. */
static void parse(const char *formula, size_t length)
{
    formula_step *steps = malloc((length + 1) * sizeof *steps);
    formula_error error = {0};
    const int32_t count = formula_parse(formula, length, steps, &error);
    int32_t depth = 0;
    for (int32_t i = 0; i < count; i++) {
        REQUIRE(depth >= formula_arity(steps[i].op));
        REQUIRE(steps[i].text >= formula && steps[i].text + steps[i].length <= formula + length);
        depth += 1 - formula_arity(steps[i].op);
    }
    REQUIRE(count ? depth == 1 : *error.message && error.column > 0);
    free(steps);
}

void try_input(const uint8_t *data, size_t size)
{
    static usage expr = {.element = "<expr a='0' b='0' c='0'/>"};
    parse((const char *)data, size);
    char *formula = string_of((slice){data, size});
    try_node(&expr, &(trial){.attribute = "formula", .text = formula});
    free(formula);
}
