# The files family.
