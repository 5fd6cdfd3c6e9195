"""Standard errors, intervals and tests, for two classes and no penalty."""

from lrlib.inference.summary import Inference, LikelihoodRatio, infer, likelihood_ratio_test

__all__ = ["Inference", "LikelihoodRatio", "infer", "likelihood_ratio_test"]
