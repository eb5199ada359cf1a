"""From text to meanings, given weights."""
