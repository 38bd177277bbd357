# The noise family.
