$(call module,mesh,mesh/*.c mesh/merge/*.c mesh/triangulate/*.c)

# GLB's images are made by the PNG module's encoder. They are packed by zlib on every machine, as
# their bytes are among the file's.
$(call module,glb,mesh/glb/*.c mesh/mesh.c files/png/encoder.c files/png/deflate_zlib.c,,$(JANSSON_LIBS) $(ZLIB_LIBS))
