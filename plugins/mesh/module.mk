$(call module,mesh,mesh/*.c mesh/*/*.c files/png/deflate_zlib.c,,$(ZLIB_LIBS))
