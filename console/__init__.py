"""The front ends: window, command line and server. They hold no rule."""
