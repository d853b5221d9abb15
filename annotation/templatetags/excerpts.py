"""`{% load excerpts %}`: for pages that keep an excerpt's line breaks."""

import re

from django import template

from annotation.excerpts import Excerpt

register = template.Library()

_BREAKS = re.compile(r"\n\s+")


@register.filter
def without_empty_lines(excerpt: Excerpt) -> Excerpt:
    before, passage, after = (_BREAKS.sub("\n", part) for part in excerpt[:3])
    return excerpt._replace(before=before.lstrip(), passage=passage, after=after.rstrip())
