# The rivers family.
