"""Derivations in SymPy, each step checked by a small kernel."""
