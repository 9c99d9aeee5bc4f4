"""The two pages that need no login."""

from typing import Any

from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import UserCreationForm
from django.contrib.auth.views import LoginView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.errors import ConflictError
from annotator.team.models import User
from annotator.team.services import create_first_account, opens_first_account


class FirstAccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_first_account(token):
        return redirect("/")
    form = FirstAccountForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "team/first_account.html", {"form": form})
    try:
        user = create_first_account(
            username=form.cleaned_data["username"], password=form.cleaned_data["password1"]
        )
    except ConflictError:
        return redirect("/")
    login(request, user)
    return redirect("/")


class LogIn(LoginView):
    template_name = "team/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(**kwargs, has_accounts=User.objects.exists())
