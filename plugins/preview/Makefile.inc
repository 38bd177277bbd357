# The preview family.
