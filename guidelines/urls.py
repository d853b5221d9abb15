from django.urls import path

from guidelines import draft_views, views

urlpatterns = [
    path("projects/<int:project_id>/guideline/", views.guideline, name="guideline"),
    path("projects/<int:project_id>/guideline/draft/", draft_views.draft, name="draft"),
    path("projects/<int:project_id>/guideline/draft/preview/", draft_views.preview, name="draft-preview"),
    path("projects/<int:project_id>/guideline/changes/", views.changes, name="guideline-changes"),
    path("projects/<int:project_id>/guideline/<int:number>/", views.version, name="version"),
]
