"""The pages on which someone gets an account, a password or a login."""

from typing import Any

from django.conf import settings
from django.contrib.auth import login
from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.forms import SetPasswordForm, UserCreationForm
from django.contrib.auth.views import LoginView, PasswordChangeView
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from annotator.accounts import throttling
from annotator.accounts.models import User
from annotator.accounts.sessions import DEACTIVATED, SHUT_OUT
from annotator.audit.log import record
from annotator.audit.models import Action
from annotator.errors import ConflictError
from annotator.team.first_account import create_first_account, opens_first_account
from annotator.team.invitations import invitation_for, use_invitation


class AccountForm(UserCreationForm):  # type: ignore[type-arg]
    class Meta:
        model = User
        fields = ("username",)


@login_not_required
def first_account(request: HttpRequest, token: str) -> HttpResponse:
    if not opens_first_account(token):
        return redirect("/")
    form = AccountForm(request.POST if request.method == "POST" else None)
    if not form.is_valid():
        return render(request, "team/new_account.html", {"form": form, "is_first": True})
    try:
        user = create_first_account(
            username=form.cleaned_data["username"], password=form.cleaned_data["password1"]
        )
    except ConflictError:
        return redirect("/")
    login(request, user)
    return redirect("/")


@login_not_required
def join(request: HttpRequest, token: str) -> HttpResponse:
    """An invitation, or the link for a new password."""
    if (invitation := invitation_for(token)) is None:
        why = "It has been used, withdrawn or has expired. Ask an administrator for a new one."
        shown = {"heading": "This link no longer works", "why": why}
        return render(request, "team/refused.html", shown, status=404)
    sent = request.POST if request.method == "POST" else None
    form: Any = SetPasswordForm(invitation.user, sent) if invitation.user else AccountForm(sent)
    if form.is_valid():
        try:
            use_invitation(invitation=invitation, user=(user := form.save(commit=False)))
            login(request, user)
            return redirect("/")
        except ConflictError as error:
            form.add_error(None, str(error))
    page = "team/new_password.html" if invitation.user else "team/new_account.html"
    return render(request, page, {"form": form, "invitation": invitation})


class LogIn(LoginView):
    template_name = "team/login.html"

    def get_context_data(self, **kwargs: Any) -> dict[str, Any]:
        return super().get_context_data(
            **kwargs,
            shut_out=self.request.session.get(SHUT_OUT) and DEACTIVATED,
            has_accounts=User.objects.exists(),
            has_oidc=bool(settings.SUTURE_OIDC),
        )

    def post(self, request: HttpRequest, *args: Any, **kwargs: Any) -> HttpResponse:
        form: Any = self.get_form()
        name = form.fields["username"].to_python(request.POST.get("username", ""))  # as looked up
        address = request.META.get("REMOTE_ADDR", "")
        if not throttling.may_try(name, address):
            why = f"Try again in {throttling.MINUTES} minutes, or ask an administrator for a link."
            shown = {"heading": "Too many failed logins", "why": why}
            return render(request, "team/refused.html", shown, status=429)
        if form.is_valid():
            throttling.forgive(name)
            return self.form_valid(form)
        if "\0" not in name and (user := User.objects.filter(username=name).first()):
            record(Action.LOGIN, user, detail=f"Failed, from {address}")
            if not user.is_active and user.check_password(request.POST.get("password", "")):
                shown = {"heading": "You can’t log in", "why": DEACTIVATED}
                return render(request, "team/refused.html", shown, status=403)
        return self.form_invalid(form)


class ChangePassword(PasswordChangeView):
    template_name = "team/new_password.html"
    success_url = "/account?changed"

    def form_valid(self, form: Any) -> HttpResponse:
        record(Action.ACCESS, form.user, detail="Changed their password")
        return super().form_valid(form)
