"""Letting people in and out: invitations, logins, single sign-on and memberships."""
