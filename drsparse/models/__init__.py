"""Flax modules, and the import of pretrained weights into them."""
