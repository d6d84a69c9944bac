"""How often the 95% interval holds the true accuracy, beside the plain percentile bootstrap over subjects and items.

python benchmarks/interval_coverage.py [--trials 2000]
"""

import argparse

import numpy as np

from punsuite.metrics.statistics import mean_interval

ITEMS = 3
CORRELATION = 0.5


def percentile_interval(values, random):
    """Redrawing equal values is a multinomial draw, which is much quicker."""
    distinct, counts = np.unique(values, return_counts=True)
    means = random.multinomial(len(values), counts / len(values), 2000) @ distinct / len(values)
    return np.quantile(means, [0.025, 0.975])


def coverage(subjects, accuracy, trials):
    random = np.random.default_rng(0)
    names = np.repeat(np.arange(subjects), ITEMS).astype(str).tolist()
    spread = 1 / CORRELATION - 1
    held = np.zeros(3)
    for _ in range(trials):
        ease = random.beta(accuracy * spread, (1 - accuracy) * spread, subjects)
        scores = (random.random((subjects, ITEMS)) < ease[:, None]).astype(float)
        intervals = [
            mean_interval(scores.ravel().tolist(), names)[1:],
            percentile_interval(scores.mean(axis=1), random),
            percentile_interval(scores.ravel(), random),
        ]
        held += [low <= accuracy <= high for low, high in intervals]
    return 100 * held / trials


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--trials", type=int, default=2000)
    trials = parser.parse_args().trials
    print(f"{ITEMS} items a subject, correlated at {CORRELATION}; {trials} trials a row\n")
    print(
        "| Subjects | True accuracy | punsuite | Percentile, by subject | Percentile, by item |\n|--:|--:|--:|--:|--:|"
    )
    for subjects in (30, 100, 600):
        for accuracy in (0.005, 0.02, 0.1, 0.5):
            shares = " | ".join(f"{share:.1f}" for share in coverage(subjects, accuracy, trials))
            print(f"| {subjects} | {accuracy:.1%} | {shares} |")


if __name__ == "__main__":
    main()
