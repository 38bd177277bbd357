/* libxml2's iconv. The C library's is built without the encodings of East Asia, whose tables would
 * be a quarter of the engine, and which every browser and Node have already. */
#include <emscripten.h>
#include <errno.h>
#include <iconv.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#define NO_CONVERTER ((iconv_t)(intptr_t)-1)

/* A byte gives at most so many of UTF-8, and so many may be left over from the call before. */
enum { MOST_GROWTH = 3, MOST_PENDING = 3 };

/* Without a converter of the C library's, the host has one under this struct's address. */
typedef struct {
    iconv_t own;
} decoder;

iconv_t open_decoder(const char *to, const char *from);
size_t run_decoder(iconv_t opened, char **in, size_t *unread, char **out, size_t *room);
int close_decoder(iconv_t opened);

EM_JS(bool, open_in_host, (decoder * key, const char *name, size_t length),
      { return Module["decoders"].open(key, name, length); })
EM_JS(int32_t, run_in_host, (decoder * key, const char *bytes, size_t length, char *out),
      { return Module["decoders"].run(key, bytes, length, out); })
EM_JS(void, close_in_host, (decoder * key), { Module["decoders"].close(key); })

/* libxml2 opens both directions, although it only reads here. */
iconv_t open_decoder(const char *to, const char *from)
{
    decoder *self = malloc(sizeof *self);
    if (!self)
        return NO_CONVERTER;
    const char *name = strcmp(to, "UTF-8") == 0 ? from : to;
    self->own = iconv_open(to, from);
    if (self->own != NO_CONVERTER || open_in_host(self, name, strlen(name)))
        return self;
    free(self);
    return NO_CONVERTER;
}

size_t run_decoder(iconv_t opened, char **in, size_t *unread, char **out, size_t *room)
{
    decoder *self = opened;
    if (self->own != NO_CONVERTER)
        return iconv(self->own, in, unread, out, room);
    const size_t fitting = *room / MOST_GROWTH,
                 most = fitting > MOST_PENDING ? fitting - MOST_PENDING : 0,
                 taken = *unread < most ? *unread : most;
    const int32_t written = run_in_host(self, *in, taken, *out);
    if (written >= 0) {
        *in += taken;
        *unread -= taken;
        *out += written;
        *room -= (size_t)written;
    }
    errno = written < 0 ? EILSEQ : E2BIG;
    return *unread ? (size_t)-1 : 0;
}

int close_decoder(iconv_t opened)
{
    decoder *self = opened;
    if (self->own != NO_CONVERTER)
        iconv_close(self->own);
    else
        close_in_host(self);
    free(self);
    return 0;
}
