"""A real OpenID provider, Django OAuth Toolkit, which insists on PKCE: `provider.py PORT`.

Its login page takes a person's claims, as JSON, and asks for no password.
"""

import json
import sys
from wsgiref.simple_server import WSGIServer, make_server

CLIENT_ID, CLIENT_SECRET = "agentteam", "not/much+of a secret"
PAGE = '<form method="post"><input name="claims" aria-label="Claims"><button>Go</button></form>'
urlpatterns = []
claims_by_subject = {}


def configure():
    import django
    from django.conf import settings
    from jwcrypto.jwk import JWK

    key = JWK.generate(kty="RSA", size=2048).export_to_pem(private_key=True, password=None)
    apps = ["django.contrib.auth", "django.contrib.contenttypes", "oauth2_provider"]
    settings.configure(
        SECRET_KEY="test",
        ALLOWED_HOSTS=["127.0.0.1"],
        ROOT_URLCONF=__name__,
        INSTALLED_APPS=apps,
        MIGRATION_MODULES={app.rpartition(".")[2]: None for app in apps},
        DATABASES={"default": {"ENGINE": "django.db.backends.sqlite3", "NAME": "provider.db"}},
        SESSION_ENGINE="django.contrib.sessions.backends.signed_cookies",
        MIDDLEWARE=[
            "django.contrib.sessions.middleware.SessionMiddleware",
            "django.contrib.auth.middleware.AuthenticationMiddleware",
        ],
        LOGIN_URL="/login",
        OAUTH2_PROVIDER={
            "OIDC_ENABLED": True,
            "OIDC_RSA_PRIVATE_KEY": key.decode(),
            "PKCE_REQUIRED": True,
            "SCOPES": dict.fromkeys(["openid", "profile", "email"], ""),
            "OAUTH2_VALIDATOR_CLASS": f"{__name__}.Validator",
        },
    )
    django.setup()


def log_in(request):
    from django.contrib import auth
    from django.http import HttpResponse, HttpResponseRedirect

    if request.method == "GET":
        return HttpResponse(PAGE)
    claims = json.loads(request.POST["claims"])
    claims_by_subject[claims["sub"]] = claims
    auth.login(request, auth.get_user_model().objects.get_or_create(username=claims["sub"])[0])
    return HttpResponseRedirect(request.GET["next"])


if __name__ == "__main__":
    configure()
    from socketserver import ThreadingMixIn

    from django.core.management import call_command
    from django.core.wsgi import get_wsgi_application
    from django.urls import include, path
    from oauth2_provider.models import Application
    from oauth2_provider.oauth2_validators import OAuth2Validator

    class Validator(OAuth2Validator):
        """Like many providers, it keeps the address out of the ID token."""

        def get_additional_claims(self, request):
            claims = claims_by_subject[request.user.username]
            return {name: claims[name] for name in ("sub", "name") if name in claims}

        def get_userinfo_claims(self, request):
            return claims_by_subject[request.user.username]

    class Server(ThreadingMixIn, WSGIServer):
        daemon_threads = True

    urlpatterns += [path("login", log_in), path("o/", include("oauth2_provider.urls"))]
    call_command("migrate", run_syncdb=True, verbosity=0, skip_checks=True)
    Application.objects.create(
        client_id=CLIENT_ID,
        client_secret=CLIENT_SECRET,
        hash_client_secret=False,
        client_type="confidential",
        authorization_grant_type="authorization-code",
        redirect_uris="http://127.0.0.1/",  # On loopback, any port matches.
        algorithm="RS256",
        skip_authorization=True,
    )
    make_server("127.0.0.1", int(sys.argv[1]), get_wsgi_application(), Server).serve_forever()
