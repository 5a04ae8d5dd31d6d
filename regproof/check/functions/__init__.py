"""What is particular to checking the soft threshold and the losses."""
