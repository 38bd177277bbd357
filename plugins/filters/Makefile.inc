# The filters family.
