"""The ``nds3d`` command: parse, call, print."""
