# The gallery, for those who have no checkout.
graphs_DATA = $(wildcard $(srcdir)/graphs/*.xml)

# Where <use> looks last.
librarydir = $(graphsdir)/lib
library_DATA = graphs/lib/crater-field.xml graphs/lib/island-mask.xml graphs/lib/mountain-range.xml \
	graphs/lib/river-system.xml graphs/lib/standard-splat.xml graphs/lib/uplift.xml \
	graphs/lib/flora.xml graphs/lib/vegetation.xml graphs/lib/wear-in.xml graphs/lib/landscape-alps.xml graphs/lib/landscape-desert.xml \
	graphs/lib/landscape-highlands.xml graphs/lib/landscape-hills.xml \
	graphs/lib/landscape-piedmont.xml graphs/lib/landscape-ranges.xml \
	graphs/lib/world.xml graphs/lib/yosemite-valley.xml graphs/lib/yosemite-valley.png
