"""The local page: a thin layer over the calls that the command line uses."""
