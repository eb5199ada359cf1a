"""The parser that writes a term token by token, under its grammar."""
