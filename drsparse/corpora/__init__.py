"""TFDS builders, and the Grain pipeline that feeds the trainer."""
