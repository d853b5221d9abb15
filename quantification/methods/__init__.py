"""Estimates how common each label is in a set of texts. docs/quantifiers.md has the definitions."""

from quantification.methods.adjusted import ACC, PACC
from quantification.methods.base import Method
from quantification.methods.counting import CC, PCC
from quantification.methods.emq import EMQ
from quantification.methods.errors import ae, emd, kld, rae
from quantification.methods.hdy import HDy

METHODS: dict[str, type[Method]] = {"cc": CC, "pcc": PCC, "acc": ACC, "pacc": PACC, "emq": EMQ, "hdy": HDy}

__all__ = ["ACC", "CC", "EMQ", "METHODS", "PACC", "PCC", "HDy", "Method", "ae", "emd", "kld", "rae"]
