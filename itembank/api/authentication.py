from django.utils.translation import gettext as _
from drf_spectacular.extensions import OpenApiAuthenticationExtension
from rest_framework import authentication, exceptions

from itembank.accounts.models import ApiToken, User
from itembank.accounts.tokens import find_token


class TokenAuthentication(authentication.TokenAuthentication):
    keyword = "Bearer"

    def authenticate_credentials(self, key: str) -> tuple[User, ApiToken]:
        live = ApiToken.objects.filter(user__is_active=True).select_related("user")
        if token := find_token(live, key):
            return token.user, token
        raise exceptions.AuthenticationFailed(_("The token is unknown or has expired."))


class TokenScheme(OpenApiAuthenticationExtension):
    target_class = TokenAuthentication
    name = "token"

    def get_security_definition(self, auto_schema: object) -> dict[str, str]:
        return {"type": "http", "scheme": "bearer"}
