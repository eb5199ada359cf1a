"""The layout of boxes that text, LaTeX and SVG share, and the LaTeX notations."""
