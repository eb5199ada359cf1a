"""What there is to train."""
