from django import template

from exchange.archive.writing import why_not_for

register = template.Library()
register.filter("why_no_archive", why_not_for)
