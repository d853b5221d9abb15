"""Finds best alignments. `solve.solve` is the way in.

A compiled function calls only those of its own file, because Numba's cache does not notice changes in others.
"""
