"""Sweeps: `spec` reads one, `plan` makes jobs of it, `runner` runs them, and `report` sums up."""
