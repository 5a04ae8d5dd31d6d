"""The mathematics of linear regression, machine-checked."""
