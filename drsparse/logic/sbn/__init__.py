"""The clauses of SBN: their graph, their anchors, and how any meaning gets their shape."""
