"""QuaPy's side of quantification_accuracy.py, which runs it in the peers' environment and reads its JSON."""

import json
import sys
import warnings

import numpy as np
from quapy.method.aggregative import ACC, CC, EMQ, PACC, PCC, KDEyML
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression

if __name__ == "__main__":
    warnings.simplefilter("ignore")
    task = json.load(sys.stdin)
    words = TfidfVectorizer(ngram_range=(1, 2), min_df=2, sublinear_tf=True)
    train, test = words.fit_transform(task["train"]), words.transform(task["test"])
    estimates = {}
    for kind in CC, PCC, ACC, PACC, KDEyML, EMQ:
        method = kind(LogisticRegression(C=10, max_iter=1000))
        method.fit(train, np.array(task["labels"]))
        estimates[kind.__name__] = [method.predict(test[rows]).tolist() for rows in task["samples"]]
    print(json.dumps(estimates))
