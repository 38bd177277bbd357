plugin_LTLIBRARIES += plugins/mesh.la
plugins_mesh_la_SOURCES = plugins/common/records.c plugins/mesh/module.c plugins/mesh/mesh.c \
	plugins/mesh/merge.c plugins/mesh/glb.c plugins/mesh/obj.c plugins/mesh/ply.c plugins/mesh/stl.c \
	plugins/mesh/triangulate/node.c plugins/mesh/triangulate/regular.c \
	plugins/mesh/triangulate/adaptive.c plugins/mesh/triangulate/greedy.c \
	plugins/mesh/triangulate/delaunay.c plugins/mesh/triangulate/vertices.c
plugins_mesh_la_LDFLAGS = $(AS_MODULE)
