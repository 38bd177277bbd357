#include "cli/jobserver.h"

#include "base/text.h"
#include "os/program.h"

#include <stdlib.h>

enum { MOST_TOKENS = 1024 };

static bool is_advertised;
static os_file server = OS_NO_FILE;
static char tokens[MOST_TOKENS];
static _Atomic int32_t held;

/* Make puts a backslash before a blank or a backslash within a word. */
static string_list words_of(const char *flags)
{
    string_list words = {0};
    for (const char *at = flags; *at; at += *at != '\0') {
        text word = {0};
        for (; *at && *at != ' '; at++) {
            at += at[0] == '\\' && at[1] && strchr(" \t\\", at[1]);
            text_add_bytes(&word, at, 1);
        }
        APPEND(words, text_string(&word));
    }
    return words;
}

/* The last such option counts. */
static const char *advertised_address(void)
{
    const char *flags = getenv("MAKEFLAGS"), *address = NULL;
    const string_list words = words_of(flags ? flags : "");
    for (size_t i = 0; i < words.count && !same(words.items[i], "--"); i++)
        if (starts_with(words.items[i], "--jobserver-auth=") ||
            starts_with(words.items[i], "--jobserver-fds="))
            address = strchr(words.items[i], '=') + 1;
    return address;
}

void jobserver_connect(void)
{
    const char *address = advertised_address();
    is_advertised = address != NULL;
    if (address)
        server = os_open_jobserver(address);
}

bool jobserver_is_advertised(void)
{
    return is_advertised;
}

bool jobserver_acquire(void)
{
    if (server == OS_NO_FILE || held == MOST_TOKENS || !os_take_token(server, &tokens[held]))
        return false;
    held++;
    return true;
}

void jobserver_release_all(void)
{
    const int32_t count = atomic_exchange(&held, 0);
    if (count > 0)
        os_return_tokens(server, tokens, count);
}
