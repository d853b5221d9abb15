from django.utils import timezone

from annotation.models import Flag, Reply
from common.errors import Refusal
from common.text import is_storable
from projects.models import Member

LONGEST_COMMENT = 5000


def checked_comment(text: str) -> str:
    if not text.strip() or len(text) > LONGEST_COMMENT or not is_storable(text):
        raise Refusal(f"Write a comment of up to {LONGEST_COMMENT:,} characters.")
    return text.strip()


def reply(flag: Flag, author: Member, text: str) -> Reply:
    return Reply.objects.create(flag=flag, author=author, text=checked_comment(text))


def resolve(flag: Flag, *, resolved: bool = True) -> None:
    flag.resolved_at = timezone.now() if resolved else None
    flag.save(update_fields=["resolved_at"])
