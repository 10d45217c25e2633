#!/usr/bin/env bash
# Install from a built wheel, and from this repository's last commit, and run the demo offline.
set -euo pipefail
python=${1:-python3}
repository=$(cd "$(dirname "$0")/.." && pwd)
folder=$(mktemp -d)
trap 'rm -rf "$folder"' EXIT
cd "$folder"

"$python" -m venv tools
tools/bin/pip install --quiet uv
tools/bin/uv build --quiet --wheel --out-dir dist "$repository"
for source in dist/*.whl "git+file://$repository"; do
  tools/bin/uv venv --quiet --clear --python "$python" env
  tools/bin/uv pip install --quiet --python env/bin/python "$source"
  HF_HUB_OFFLINE=1 env/bin/nds3d demo --overwrite >/dev/null
  HF_HUB_OFFLINE=1 env/bin/nds3d predict unet-flair-ndsm-rgb --out map.tif --overwrite \
    --image demo/generated-image.tif --dsm demo/generated-dsm.tif >/dev/null
  test -s demo/report.html && test -s map.tif
  echo "The demo runs from $source"
done
