"""Ids: a prefix that says what they name, then 80 random or hashed bits in hex."""

import hashlib
import secrets

ID_BYTES = 10


def new_id(prefix: str) -> str:
    return f"{prefix}_{secrets.token_hex(ID_BYTES)}"


def derived_id(prefix: str, *parts: str) -> str:
    """The same id on every server for the same parts, so a unique key settles who made it."""
    digest = hashlib.blake2b(" ".join(parts).encode(), digest_size=ID_BYTES)
    return f"{prefix}_{digest.hexdigest()}"


def secret_digest(secret: str) -> bytes:
    """All that is stored of a token, a link's code or a webhook's secret."""
    return hashlib.sha256(secret.encode(errors="surrogatepass")).digest()


def id_and_digest(prefix: str, secret: str) -> tuple[str, bytes]:
    """The id is the start of the digest, so a presented secret is found by primary key."""
    digest = secret_digest(secret)
    return f"{prefix}_{digest[:ID_BYTES].hex()}", digest


def conversation_id_of(scope_id: str) -> str:
    return "cnv" + scope_id[3:]


def scope_id_of(conversation_id: str) -> str:
    return conversation_id.replace("cnv_", "scp_", 1) if conversation_id.startswith("cnv_") else ""


def thread_id_of(scope_id: str, message_id: str) -> str:
    return derived_id("scp", scope_id, message_id)


def author_id_of(webhook_id: str) -> str:
    """The member that an incoming webhook writes as."""
    return "mem" + webhook_id[3:]


def webhook_id_of(member_id: str) -> str:
    return "whk" + member_id[3:]
