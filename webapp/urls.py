"""Every route. A page needs a login unless it is marked; an API route always does."""

from django.urls import URLPattern, URLResolver, include, path, re_path
from django.views.decorators.csrf import ensure_csrf_cookie
from django.views.generic import TemplateView
from drf_spectacular.views import SpectacularAPIView

from webapp.api_errors import NoSuchRoute

frontend = ensure_csrf_cookie(TemplateView.as_view(template_name="frontend.html"))
api_page = ensure_csrf_cookie(TemplateView.as_view(template_name="api.html"))

api: list[URLPattern | URLResolver] = [
    path("schema/", SpectacularAPIView.as_view(), name="schema"),
    path("docs/", api_page, name="api-page"),
    path("", include("annotator.api.urls")),
    re_path(r"^[\s\S]*/$", NoSuchRoute.as_view()),
]
urlpatterns = [
    path("api/v1/", include(api)),
    path("", include("annotator.team.pages")),
    re_path(r"^(?:projects/.*|(?:terminologies|account|people|audit)/?)?$", frontend),
]
