from django.urls import path

from projects.single_sign_on import views as single_sign_on
from projects.views import (
    all_accounts,
    class_links,
    joining,
    passwords,
    people,
    projects,
    signing_in,
    signing_out,
    your_account,
)

urlpatterns = [
    path("", projects.home, name="home"),
    path("first-account/", signing_in.first_account, name="first-account"),
    path("sign-in/", signing_in.SignIn.as_view(), name="sign-in"),
    path("sign-in/provider/", single_sign_on.to_provider, name="provider"),
    path("sign-in/provider/return/", single_sign_on.from_provider, name="provider-return"),
    path("sign-in/connect/", single_sign_on.connect_account, name="connect-account"),
    path("sign-out/", signing_out.sign_out, name="sign-out"),
    path("join/<slug:token>/", joining.join, name="join"),
    path("account/", your_account.your_account, name="account"),
    path("accounts/", all_accounts.all_accounts, name="all-accounts"),
    path("forgotten-password/", passwords.forgotten, name="forgotten-password"),
    path("reset/<uidb64>/<token>/", passwords.Reset.as_view(), name="reset-password"),
    path("projects/<int:project_id>/settings/log/", projects.log, name="log"),
    path("projects/<int:project_id>/people/<int:member_id>/", people.change_member, name="change-member"),
    path("projects/<int:project_id>/people/<int:member_id>/reset/", people.reset_member, name="reset-member"),
    path("projects/<int:project_id>/people/class/", class_links.show_class_link, name="show-class-link"),
    path("projects/<int:project_id>/people/class/<int:link_id>/", class_links.class_link, name="class-link"),
    path("projects/<int:project_id>/settings/", projects.project_settings, name="project-settings"),
    path("projects/<int:project_id>/people/", people.people, name="people"),
    path(
        "projects/<int:project_id>/people/invitations/<int:invitation_id>/withdraw/",
        people.withdraw_invitation,
        name="withdraw-invitation",
    ),
]
