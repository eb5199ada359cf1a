"""The lexical parser: each word picks a template of nodes, and a scorer links the nodes."""
