"""The command line. Nothing here imports Qt, and a command loads only its own module."""
