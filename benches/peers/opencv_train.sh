#!/usr/bin/env bash
# Trains a cascade with opencv_traincascade on one thread, and prints the CPU seconds that it took.
# usage: opencv_train.sh PEER POSITIVES.info BACKGROUNDS.txt OUT LBP|HAAR WIDTH HEIGHT NUM_POS NUM_NEG STAGES
# PEER is the folder given to install_opencv.sh. OUT must not exist; it gets cascade.xml and train.log.
set -euo pipefail
[ $# -eq 10 ] || { sed -n '2,4p' "$0" >&2; exit 2; }
bin=$(realpath "$1")/bin info=$(realpath "$2") backgrounds=$(realpath "$3")
# In a folder with an earlier run, the trainer would resume that and ignore the options.
mkdir "$4"
out=$(realpath "$4")
export OPENCV_FOR_THREADS_NUM=1 OMP_NUM_THREADS=1 OPENBLAS_NUM_THREADS=1

count=$(awk '{n += $2} END {print n}' "$info")
"$bin/opencv_createsamples" -info "$info" -vec "$out/positives.vec" -w "$6" -h "$7" -num "$count" >"$out/train.log"

# The trainer looks for backgrounds in its working directory.
cd "$(dirname "$backgrounds")"
TIMEFORMAT='%U %S'
{
  time "$bin/opencv_traincascade" -data "$out" -vec "$out/positives.vec" -bg "$backgrounds" -featureType "$5" \
    -w "$6" -h "$7" -numPos "$8" -numNeg "$9" -numStages "${10}" \
    -precalcValBufSize 2048 -precalcIdxBufSize 2048 >>"$out/train.log" 2>&1
} 2>&1 | awk '{print $1 + $2}'
