"""How lrlib minimises J. docs/one-fit.md leads through these files, beside the notebooks.

objective.py          J and its gradient, for the data at hand
hessian.py            its second derivatives
gradient_descent.py   the methods: each is a generator, which yields one step after another
newton.py
lbfgs.py
stopping.py           the one loop that runs a method, and the one function that stops it
driver.py             chooses the method
estimator.py          the class LogisticRegression, with checks.py and settings.py for its input
spelling.py           the same penalty, in the words of each version of scikit-learn
advanced/             what large problems, an L1 term and awkward data need. The first six
                      files make sense without it
"""
