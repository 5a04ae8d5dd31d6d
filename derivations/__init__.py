"""The theorems and myths, one module a topic. `catalogue.find(id)` gives any of them by its id."""
