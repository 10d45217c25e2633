"""From the ISPRS Vaihingen archives to a checked dataset folder.

Accept the terms on the ISPRS benchmark's site, download the archives by hand, and run:

    python dataset_scripts/prepare_vaihingen.py ~/Downloads/Vaihingen.zip --out data/vaihingen
"""

from nds3d_hub.cli.prepare import script, vaihingen

if __name__ == "__main__":
    script(vaihingen)
