"""Who may see and do what. No other module decides it."""

from app.errors import Conflict, Forbidden, NotFound
from app.im.standing import Standing
from app.storage import rows
from app.wire.models import Role

Member = rows.WorkspaceMember


def is_admin(member: Member) -> bool:
    return member.role in ("owner", "admin")


def require_admin(member: Member, action: str) -> None:
    if not is_admin(member):
        raise Forbidden(f"only an owner or admin may {action}")


def require_may_assign(actor: Member, *roles: Role) -> None:
    """`roles` are those given and those taken away."""
    require_admin(actor, "add, change or remove members")
    if "owner" in roles and actor.role != "owner":
        raise Forbidden("only an owner may make, change or remove an owner")


def may_browse(member: Member) -> bool:
    """Whether public channels are open to the member without joining."""
    return member.role != "guest"


def require_may_create_channels(member: Member) -> None:
    if member.role == "guest":
        raise Forbidden("a guest may not create channels")


def require_may_list_members(member: Member) -> None:
    if member.role == "guest":
        raise Forbidden("a guest may list only the members of a scope")


def can_see(member: Member, standing: Standing) -> bool:
    root = standing.parent or standing
    return root.scope.workspace_id == member.workspace_id and (
        root.joined or (root.scope.visibility == "public" and may_browse(member))
    )


def require_visible(member: Member, standing: Standing | None) -> Standing:
    if standing is None or not can_see(member, standing):
        raise NotFound("scope")
    return standing


def require_unarchived(standing: Standing) -> None:
    if standing.archived:
        raise Conflict("the scope is archived", "scope_archived")


def require_joined(member: Member, standing: Standing | None) -> Standing:
    standing = require_visible(member, standing)
    if not standing.joined:
        raise Forbidden("join the scope first", "not_joined")
    return standing


def require_writable(member: Member, standing: Standing | None) -> Standing:
    """Anyone who has joined a thread's parent may write in the thread."""
    standing = require_visible(member, standing)
    require_unarchived(require_joined(member, standing.parent or standing))
    return standing


def require_manager(member: Member, standing: Standing, creator: Standing) -> None:
    """A private channel is closed to admins, so without its creator it passes to its members."""
    scope = standing.scope
    is_heir = scope.visibility == "private" and not creator.joined and member.role != "guest"
    if not (is_admin(member) or scope.created_by == member.id or is_heir):
        raise Forbidden("only an admin or the scope's creator may manage it")


def require_may_edit(member: Member, standing: Standing, message: rows.ScopeMessage) -> None:
    require_writable(member, standing)
    if message.author_member_id != member.id:
        raise Forbidden("only its author may edit a message")


def require_may_delete(member: Member, standing: Standing, message: rows.ScopeMessage) -> None:
    """Taking text down needs no join: an admin moderates any channel that they can see, even an
    archived one."""
    if is_admin(member):
        return
    require_unarchived(standing)
    if message.author_member_id != member.id:
        raise Forbidden("only its author or an admin may delete a message")
