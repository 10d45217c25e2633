"""From SpaceNet's bucket, or from a copy of it, to a checked Urban3D folder.

python dataset_scripts/prepare_urban3d.py --download --out data/urban3d
python dataset_scripts/prepare_urban3d.py ~/Downloads/Urban_3D_Challenge --out data/urban3d
"""

from nds3d_hub.cli.prepare import script, urban3d

if __name__ == "__main__":
    script(urban3d)
