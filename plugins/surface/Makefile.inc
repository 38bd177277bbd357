# The surface family.
