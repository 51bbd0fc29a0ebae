#!/usr/bin/env bash
# Installs the peers under target/comparisons, repeats every comparison and prints the tables of docs/performance.md.
# That page says what DATA holds. It takes about 25 minutes.
set -euo pipefail
[ $# -eq 1 ] || { echo "usage: $0 DATA" >&2; exit 2; }
data=$(cd "$1" && pwd)
cd "$(dirname "$0")/../.."
work=target/comparisons peers=benches/peers

{
  cargo build --release --bins --examples
  python3 -m venv $work/venv
  $work/venv/bin/pip install --quiet -r $peers/requirements.txt
  bash $peers/install_opencv.sh $work/opencv
  mkdir -p $work/images
  for archive in "$data"/images/*.tar.gz; do tar -xzf "$archive" -C $work/images; done
} >&2

python=$work/venv/bin/python
$python $peers/compare_boosting.py --tables "$data/tables"
{
  $python $peers/compare_online.py "$data/tables"
  $python $peers/compare_online.py "$data/tables" --name spambase --rounds 200
  $python $peers/compare_loading.py "$data/tables"
  $python $peers/compare_scores.py --cache $work
  $work/opencv/bin/python $peers/compare_detection.py $work/opencv/cascades $work/images/frames
  $work/opencv/bin/python $peers/compare_training.py $work/images $work/opencv --only cars
} | grep --line-buffered -v -e '^| job ' -e '^| --- '
echo
$python $peers/compare_scaling.py $work/opencv/cascades/haarcascade_frontalface_default.xml
