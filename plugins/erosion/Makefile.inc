# The erosion family.
