"""``python -m nds3d_hub`` is the ``nds3d`` command."""

from nds3d_hub.cli.main import main

if __name__ == "__main__":
    main()
