# The mesh family.
