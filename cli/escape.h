/* User text, made safe for each language that the commands write. */
#ifndef CLI_ESCAPE_H
#define CLI_ESCAPE_H

#include "base/text.h"

/* For XML and HTML, in text and in quoted attributes. */
const char *for_markup(const char *string);

/* As one word of a shell. */
const char *for_shell(const char *string);

/* One word of a command that Ninja starts, which on Windows it does without a shell. */
const char *for_command(const char *string);

/* Every `from` becomes `to`. */
const char *replaced(const char *string, const char *from, const char *to);

#endif
