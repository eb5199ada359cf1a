"""The demo corpus, and the script that writes it."""
