"""The routes of a project's scheme."""

from django.urls import URLPattern, URLResolver, include, path

from annotator.api.scheme import attributes, events, fields, labels, names, relations, values

of_values = [
    path("", values.ValuesView.as_view()),
    path("merge/", values.MergeView.as_view()),
    path("usage/", values.UsageView.as_view()),
]
urlpatterns: list[URLPattern | URLResolver] = [
    path("todays-names/", names.TodaysNamesView.as_view()),
    path("labels/", labels.LabelsView.as_view()),
    path("labels/<int:label_id>/", labels.OneLabelView.as_view()),
    path("labels/<int:label_id>/merge/", labels.MergeView.as_view()),
    path("labels/<int:label_id>/usage/", labels.UsageView.as_view()),
    path("attributes/", attributes.AttributesView.as_view()),
    path("attributes/<int:attribute_id>/", attributes.OneAttributeView.as_view()),
    path("attributes/<int:attribute_id>/merge/", attributes.MergeView.as_view()),
    path("attributes/<int:attribute_id>/usage/", attributes.UsageView.as_view()),
    path("attributes/<int:attribute_id>/values/", include(of_values)),
    path("relations/", relations.RelationsView.as_view()),
    path("relations/<int:relation_id>/", relations.OneRelationView.as_view()),
    path("relations/<int:relation_id>/merge/", relations.MergeView.as_view()),
    path("relations/<int:relation_id>/usage/", relations.UsageView.as_view()),
    path("fields/", fields.FieldsView.as_view()),
    path("fields/<int:field_id>/", fields.OneFieldView.as_view()),
    path("fields/<int:field_id>/merge/", fields.MergeView.as_view()),
    path("fields/<int:field_id>/usage/", fields.UsageView.as_view()),
    path("fields/<int:field_id>/values/", include(of_values)),
    path("events/", events.EventsView.as_view()),
    path("events/<int:label_id>/", events.OneEventView.as_view()),
    path("events/<int:label_id>/usage/", events.UsageView.as_view()),
    path("events/<int:label_id>/roles/", events.RolesView.as_view()),
    path("events/<int:label_id>/roles/merge/", events.RoleMergeView.as_view()),
    path("events/<int:label_id>/roles/usage/", events.RoleUsageView.as_view()),
]
