# The landforms family.
