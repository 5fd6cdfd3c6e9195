"""The data sets that fit.py times."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from scipy import sparse
from sklearn.datasets import load_breast_cancer, load_digits, load_iris
from sklearn.feature_extraction.text import TfidfTransformer
from sklearn.preprocessing import scale

from lrlib import sigmoid

Data = tuple[Any, Any]


def draw_labels(X: Any, w: Any, rng: np.random.Generator) -> Any:
    z = X @ w
    return (rng.random(len(z)) < sigmoid(2.5 * (z - z.mean()) / z.std() - 0.5)).astype(int)


def gaussian(n: int, d: int, correlation: float = 0.5, seed: int = 0) -> Data:
    """Each column is correlated with the one before it, and 20 of them matter."""
    rng = np.random.default_rng(seed)
    X = rng.normal(size=(d, n))
    for j in range(1, d):
        X[j] = correlation * X[j - 1] + np.sqrt(1 - correlation**2) * X[j]
    X = np.ascontiguousarray(X.T)
    w = rng.permutation(np.r_[rng.normal(size=20), np.zeros(d - 20)])
    return X, draw_labels(X, w, rng)


def documents(n: int, d: int, seed: int = 0) -> Data:
    """Tf-idf of 100 words a row, drawn by Zipf's law. A tenth of the words matter."""
    rng = np.random.default_rng(seed)
    frequency = 1 / np.arange(10, d + 10)
    words = rng.choice(d, size=100 * n, p=frequency / frequency.sum()).astype(np.int32)
    rows = np.repeat(np.arange(n, dtype=np.int32), 100)
    counts = sparse.csr_array((np.ones(100 * n), (rows, words)), shape=(n, d))
    X = TfidfTransformer().fit_transform(counts)
    return X, draw_labels(X, rng.normal(size=d) * (rng.random(d) < 0.1), rng)


def scaled_cancer() -> Data:
    X, y = load_breast_cancer(return_X_y=True)
    return scale(X), y


def odd_digits() -> Data:
    X, y = load_digits(return_X_y=True)
    return np.ascontiguousarray(X), y % 2


def read_spam(path: Path) -> Data:
    table = pd.read_csv(path)
    y = np.unique(table.pop("spam"), return_inverse=True)[1]
    return np.ascontiguousarray(table, dtype=float), y


def cases(spam: Path | None) -> dict[str, Callable[[], Data]]:
    return {
        "iris": partial(load_iris, return_X_y=True),
        "breast cancer, raw": partial(load_breast_cancer, return_X_y=True),
        "breast cancer, scaled": scaled_cancer,
        "digits, odd or even": odd_digits,
        "digits, ten classes": partial(load_digits, return_X_y=True),
        **({"spam": partial(read_spam, spam)} if spam else {}),
        "10,000 × 50": partial(gaussian, 10_000, 50),
        "1,000,000 × 50": partial(gaussian, 1_000_000, 50),
        "200 × 5,000": partial(gaussian, 200, 5000),
        "path of 100 C": scaled_cancer,
        "sparse 20,000 × 50,000": partial(documents, 20_000, 50_000),
    }


def other_cases() -> dict[str, Callable[[], Data]]:
    """Inputs that played no part in tuning the solver."""
    from sklearn.datasets import load_wine, make_classification

    def word_counts() -> Data:
        X, y = documents(5000, 20_000, seed=1)
        return X.sign(), y

    blobs = partial(make_classification, n_informative=15, random_state=0)
    return {
        "wine": partial(load_wine, return_X_y=True),
        "independent 50,000 × 20": partial(gaussian, 50_000, 20, 0.0, 1),
        "correlated 3,000 × 300": partial(gaussian, 3000, 300, 0.9, 2),
        "five classes, 20,000 × 40": partial(blobs, 20_000, 40, n_classes=5),
        "500 × 2,000": partial(blobs, 500, 2000),
        "sparse 0/1, 5,000 × 20,000": word_counts,
    }
