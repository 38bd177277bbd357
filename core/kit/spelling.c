/* Edit distance with swaps (Damerau 1964, in its "optimal string alignment" form). */
#include <orograph/kit/spelling.h>

#include <string.h>

enum { COMPARED = 64, LONGEST = 1 << 20 };

static int32_t least(int32_t a, int32_t b)
{
    return a < b ? a : b;
}

static int32_t length_of(const char *name)
{
    return (int32_t)strnlen(name, LONGEST);
}

/* Not tolower, which follows the locale. */
static int folded(char letter)
{
    if (letter == '_')
        return '-';
    return letter >= 'A' && letter <= 'Z' ? letter - 'A' + 'a' : letter;
}

static bool alike(char a, char b)
{
    return folded(a) == folded(b);
}

int32_t spelling_distance(const char *a, const char *b)
{
    const int32_t rows = least(length_of(a), COMPARED), columns = least(length_of(b), COMPARED);
    int32_t cost[COMPARED + 1][COMPARED + 1];
    for (int32_t i = 0; i <= rows; i++)
        for (int32_t j = 0; j <= columns; j++) {
            int32_t best = i + j;
            if (i > 0 && j > 0) {
                best = least(cost[i - 1][j], cost[i][j - 1]) + 1;
                best = least(best, cost[i - 1][j - 1] + !alike(a[i - 1], b[j - 1]));
            }
            if (i > 1 && j > 1 && alike(a[i - 1], b[j - 2]) && alike(a[i - 2], b[j - 1]))
                best = least(best, cost[i - 2][j - 2] + 1);
            cost[i][j] = best;
        }
    return cost[rows][columns] + length_of(a + rows) + length_of(b + columns);
}

bool spelling_is_close(const char *a, const char *b)
{
    const int32_t longer = -least(-length_of(a), -length_of(b));
    return spelling_distance(a, b) <= least((longer + 1) / 3, 3);
}
