"""The clause format and SBN of the Parallel Meaning Bank, and the notations based on SBN."""
