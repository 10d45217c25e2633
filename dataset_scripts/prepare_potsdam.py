"""From the ISPRS Potsdam archives to a checked dataset folder.

Accept the terms on the ISPRS benchmark's site, download the archives by hand, and run:

    python dataset_scripts/prepare_potsdam.py ~/Downloads/Potsdam.zip --out data/potsdam
"""

from nds3d_hub.cli.prepare import potsdam, script

if __name__ == "__main__":
    script(potsdam)
