"""What the names in a formula stand for, and which shapes they have."""
