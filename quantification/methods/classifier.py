"""The logistic regression whose posteriors the methods share."""

import warnings

import numpy as np
from sklearn.exceptions import ConvergenceWarning
from sklearn.linear_model import LogisticRegression

from quantification.methods.base import Matrix

STRENGTH = 3.0


def fit_classifier(X: Matrix, y: np.ndarray) -> LogisticRegression:
    # Balanced, so that a fold's chance excess of one label does not tilt the posteriors of the texts it leaves out.
    classifier = LogisticRegression(C=STRENGTH, class_weight="balanced", solver="newton-cg", tol=3e-4)
    with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
        return classifier.fit(X, y)
