"""The command line: one module for each command, with arguments and printing only."""
