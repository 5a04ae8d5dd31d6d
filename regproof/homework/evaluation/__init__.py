"""The values of formulas on small instances, in exact arithmetic."""
