import os

from django.core.wsgi import get_wsgi_application
from django.db.backends.signals import connection_created

from common.outages import limit_waiting

os.environ.setdefault("DJANGO_SETTINGS_MODULE", "accordant.settings")

application = get_wsgi_application()
connection_created.connect(limit_waiting)
