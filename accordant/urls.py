from django.urls import include, path
from drf_spectacular.views import SpectacularAPIView

from accordant import api_docs, health, views
from accordant.leaving import views as leaving
from accordant.manual import views as manual
from annotation.views.joining import join_class

APPS_WITH_API = ["projects", "guidelines", "annotation", "agreement", "curation", "search", "quantification"]
handler400, handler404, handler500 = views.bad_request, views.not_found, views.server_error

urlpatterns = [
    path("", include("annotation.editor.urls")),  # Routes are tried in order, and most requests are saves.
    path("projects/<int:project_id>/", views.overview, name="project"),
    path("class/<str:code>/", join_class, name="join-class"),
    path("health/", health.health, name="health"),
    path("account/delete/", leaving.deletion_page, name="delete-account"),
    path("api/v1/account/deletion/", leaving.AccountDeletion.as_view(), name="api-delete-account"),
    path("manual/", manual.manual, name="manual"),
    path("manual/<slug:name>/", manual.manual, name="manual-page"),
    path("manual/images/<slug:name>.png", manual.picture, name="manual-picture"),
    path("demo/", views.add_demo, name="add-demo"),
    path("api/v1/schema/", SpectacularAPIView.as_view(), name="api-schema"),
    path("api/v1/docs/", api_docs.Docs.as_view(url_name="api-schema"), name="api-docs"),
    *(path("api/v1/", include(f"{app}.api")) for app in APPS_WITH_API),
    path("api/v1/", include("projects.class_api")),
    path("api/v1/", include("predictions.api")),
    path("api/v1/", include("search.bulk.api")),
    path("", include("projects.urls")),
    path("", include("guidelines.urls")),
    path("", include("annotation.urls")),
    path("", include("agreement.urls")),
    path("", include("curation.urls")),
    path("", include("search.urls")),
    path("", include("predictions.urls")),
    path("", include("exchange.urls")),
    path("", include("quantification.urls")),
]
