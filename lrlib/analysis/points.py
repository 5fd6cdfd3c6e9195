"""From a change in the log-odds to the average change in the predicted probabilities."""

import numpy as np
from scipy.special import softmax

from lrlib.analysis.encoder import Encoder, Term
from lrlib.core import Array


class Points:
    """`scores`, and each term's weight against its reference, have an entry for each class."""

    def __init__(
        self, encoder: Encoder, X: Array, scores: Array, weight: dict[Term, Array]
    ) -> None:
        self._x = dict(zip(encoder.terms_, X.T, strict=True))
        self._scores, self._weight = scores, weight
        self._usual = {
            term: -encoder.shares_[term.column][term.level] if term.level else np.median(x)
            for term, x in self._x.items()
        }
        self._reset: tuple[set[str], Array] = set(), scores

    def of(self, term: Term, step: float, twins: dict[Term, float]) -> Array:
        """Each class's change in percentage points, as every row takes this step."""
        x = self._x[term]
        # No step ends beyond the largest value, so a 0/1 column goes from 0 to 1 in every row.
        start = np.minimum(x, x.max() - step)
        before = self._with_usual_values({twin.column for twin in twins}) + sum(
            np.outer(self._weight[twin], times * start - self._usual[twin])
            for twin, times in twins.items()
        )
        move = step * sum(times * self._weight[twin] for twin, times in twins.items())
        after = before + np.reshape(move, (-1, 1))
        return 100 * (softmax(after, axis=0) - softmax(before, axis=0)).mean(axis=1)

    def _with_usual_values(self, columns: set[str]) -> Array:
        """The scores with these columns at their median or reference. Categories share the work."""
        if columns != self._reset[0]:
            terms = (term for term in self._x if term.column in columns)
            moves = (np.outer(self._weight[t], self._usual[t] - self._x[t]) for t in terms)
            self._reset = columns, sum(moves, self._scores)
        return self._reset[1]
