"""Find the first wrong line of a written derivation.

A file passes through four stages: `reading` turns it into statements, `meaning` resolves their
names and shapes, `evaluation` computes them exactly on small instances, and `judging` decides
what each line claims and whether it holds. `check.check_file` runs them.
"""
