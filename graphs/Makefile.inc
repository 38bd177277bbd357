# Where <use> looks last.
librarydir = $(graphsdir)/lib
library_DATA = graphs/lib/crater-field.xml graphs/lib/island-mask.xml graphs/lib/mountain-range.xml \
	graphs/lib/river-system.xml graphs/lib/standard-splat.xml
