"""What is particular to checking OLS, ridge, the lasso and the elastic net."""
