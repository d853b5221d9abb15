"""Finds best alignments. `solve.solve` is the way in."""
