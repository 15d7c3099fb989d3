#!/bin/sh
# Segments a PNG or JPEG into a label image and an overlay: examples/image.sh PICTURE [COUNT]
set -eu

"${EIGENCUT:-eigencut}" cluster --image "${1:?name a picture}" -k "${2:-8}" -o segments.png --plot overlay.png
