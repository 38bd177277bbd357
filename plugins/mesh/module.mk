$(call module,mesh,mesh/*.c mesh/triangulate/*.c)

# GLB's images are made by the PNG module's encoder.
$(call module,glb,mesh/glb/*.c mesh/mesh.c files/png/encoder.c files/png/deflate_$(if $(filter yes,$(have_ISAL)),isal,zlib).c,,$(JANSSON_LIBS) $(ZLIB_LIBS) $(ISAL_LIBS))
