#!/bin/sh
# Finds the communities of a graph and scores them. SNAP's files work as they are downloaded:
#   curl -O https://snap.stanford.edu/data/bigdata/communities/com-dblp.ungraph.txt.gz
#   examples/communities.sh com-dblp.ungraph.txt.gz 16
set -eu
graph=${1:-datasets/examples/communities.txt}
eigencut=${EIGENCUT:-eigencut}

"$eigencut" cluster "$graph" -k "${2:-4}" -o communities.tsv --plot communities.png
"$eigencut" score "$graph" --clusters communities.tsv --quiet
