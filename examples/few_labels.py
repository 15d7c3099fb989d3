"""Labels scikit-learn's 1,797 handwritten digits from two examples of each: python examples/few_labels.py"""

import numpy as np
from sklearn.datasets import load_digits

import eigencut

pixels, digits = load_digits(return_X_y=True)
seeds = {row: digit for digit in range(10) for row in np.flatnonzero(digits == digit)[:2]}
found = eigencut.label(eigencut.Graph.from_points(pixels, connect=True), seeds)
print(f"accuracy with {len(seeds)} seeds: {np.mean(found.labels == digits):.3f}")
