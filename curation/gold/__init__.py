"""The decided annotation of documents: a lead's decisions, and a rule for the rest. See docs/gold.md."""

from curation.gold.documents import Gold, document_gold, golden, round_gold
from curation.gold.rules import OFFERED_RULES, Rule, offered_rules

__all__ = ["OFFERED_RULES", "Gold", "Rule", "document_gold", "golden", "offered_rules", "round_gold"]
