"""Estimates how common each label is in a set of texts. docs/quantifiers.md has the definitions."""

from quantification.methods.adjusted import ACC, PACC
from quantification.methods.base import Method
from quantification.methods.counting import CC, PCC
from quantification.methods.emq import EMQ
from quantification.methods.errors import ae, emd, kld, rae
from quantification.methods.hdx import HDx
from quantification.methods.hdy import HDy
from quantification.methods.ordinal_tree import OrdinalTree
from quantification.methods.svm import SVMKLD, SVMQ

METHODS: dict[str, type[Method]] = {
    "cc": CC,
    "pcc": PCC,
    "acc": ACC,
    "pacc": PACC,
    "emq": EMQ,
    "hdy": HDy,
    "hdx": HDx,
    "svm-kld": SVMKLD,
    "svm-q": SVMQ,
    "ordinal-tree": OrdinalTree,
}

__all__ = [
    "ACC",
    "CC",
    "EMQ",
    "METHODS",
    "PACC",
    "PCC",
    "SVMKLD",
    "SVMQ",
    "HDx",
    "HDy",
    "Method",
    "OrdinalTree",
    "ae",
    "emd",
    "kld",
    "rae",
]
