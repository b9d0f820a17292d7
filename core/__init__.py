"""Duty Desk's rules and I/O. Nothing here knows about a window, a terminal or a web framework."""

__version__ = "0.1.0"
