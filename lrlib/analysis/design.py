"""The model without a penalty: which of its coefficients exist, and which overlap."""

from functools import cached_property

import numpy as np
import pandas as pd
from scipy.linalg import qr

from lrlib.analysis.encoder import Term
from lrlib.analysis.model import make_pipeline
from lrlib.analysis.preparation import Prepared
from lrlib.separation import Separation, collinear_columns, find_separation

MAX_CHECKED = 4_000  # weights; the search for separation grows with their cube


class Design:
    """The encoded columns, less each column's commonest category, which is the reference.

    Filled-in values would pass for measurements, so only complete rows count, unless that loses
    half of the rows or a class.
    """

    def __init__(self, data: Prepared) -> None:
        rows = data.X.notna().all(axis=1)
        self.complete = rows.mean() >= 0.5 and data.y[rows].nunique() == len(data.classes)
        rows |= not self.complete
        self.y: pd.Series = data.y[rows]
        self.encoder = make_pipeline(data)["encode"].fit(data.X)
        many = [name for name in data.categories if len(self.encoder.shares_[name]) > 2]
        references = {Term(name, self.encoder.reference(name)) for name in many}
        X = self.encoder.transform(data.X[rows])
        wanted = np.ptp(X, axis=0) > 0
        wanted &= [term not in references for term in self.encoder.terms_]
        self.X = X[:, wanted]
        self.terms = [term for term, w in zip(self.encoder.terms_, wanted, strict=True) if w]

    @cached_property
    def correlation(self) -> np.ndarray:
        return np.atleast_2d(np.corrcoef(self.X, rowvar=False)) if self.terms else np.eye(0)

    @cached_property
    def redundant(self) -> list[Term]:
        """Terms that are exact combinations of others."""
        return [self.terms[j] for j in collinear_columns(self.X)] if self.terms else []

    @cached_property
    def basis(self) -> np.ndarray:
        """The places of as many terms as can be told apart."""
        if not self.redundant:
            return np.arange(len(self.terms))
        R, order = qr(self.correlation, mode="r", pivoting=True)
        return np.sort(order[np.abs(R.diagonal()) > 1e-10])

    @cached_property
    def inflation(self) -> dict[Term, float]:
        """Variance inflation factors, 1 / (1 − R²) of each term on all the others."""
        inverse = np.linalg.pinv(self.correlation[np.ix_(self.basis, self.basis)], hermitian=True)
        return {self.terms[j]: f for j, f in zip(self.basis, inverse.diagonal(), strict=True)}

    @property
    def checkable(self) -> bool:
        return len(self.basis) * (self.y.nunique() - 1) <= MAX_CHECKED

    @cached_property
    def separation(self) -> Separation | None:
        """Its `columns` are places in `basis`."""
        return find_separation(self.X[:, self.basis], pd.factorize(self.y)[0])
