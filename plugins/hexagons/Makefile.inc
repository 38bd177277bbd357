# The hexagons family.
