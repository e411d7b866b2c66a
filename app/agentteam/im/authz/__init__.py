"""Who may see and do what. No other module decides it."""

from typing import get_args

from agentteam.errors import Conflict, Forbidden, NotFound
from agentteam.im.authz.scope_access import ScopeAccess
from agentteam.storage import rows
from agentteam.wire.models import Role

Member = rows.WorkspaceMember


def is_admin(member: Member) -> bool:
    return member.role in ("owner", "admin")


def is_person(member: Member) -> bool:
    return member.kind == "human"


def require_admin(member: Member, action: str) -> None:
    if not is_admin(member):
        raise Forbidden(f"only an owner or admin may {action}")


def outranks(role: Role, other: Role) -> bool:
    highest_first = get_args(Role)
    return highest_first.index(role) < highest_first.index(other)


def may_assign(actor: Member, role: Role) -> bool:
    return actor.role == "owner" if role == "owner" else is_admin(actor)


def require_may_assign(actor: Member, *roles: Role) -> None:
    """`roles` are those given and those taken away."""
    require_admin(actor, "add, change or remove members")
    if not all(may_assign(actor, role) for role in roles):
        raise Forbidden("only an owner may make, change or remove an owner")


def require_may_set_retention(member: Member, *, of_workspace: bool) -> None:
    """The workspace's setting deletes from DMs and private channels, which no admin can open."""
    require_admin(member, "set how long messages are kept")
    if of_workspace and member.role != "owner":
        raise Forbidden("only an owner may set how long the whole workspace keeps messages")


def may_hand_over_people(member: Member) -> bool:
    """Whoever claims an imported person reads their DMs, and being an admin opens none."""
    return member.role == "owner"


def require_may_hand_over_people(member: Member) -> None:
    if not may_hand_over_people(member):
        raise Forbidden("only an owner may list imported people, or invite someone to be one")


def may_browse(member: Member) -> bool:
    """Whether public channels are open to the member without joining."""
    return member.role != "guest"


def require_may_create_channels(member: Member) -> None:
    if member.role == "guest":
        raise Forbidden("a guest may not create channels")


def require_may_list_members(member: Member) -> None:
    if member.role == "guest":
        raise Forbidden("a guest may list only the members of a scope")


def can_see(member: Member, access: ScopeAccess) -> bool:
    root = access.parent or access
    if access.parent and access.scope.archived:  # A thread that has been purged whole.
        return False
    return (
        root.scope.workspace_id == member.workspace_id
        and not root.scope.erased_pos
        and (root.joined or (root.scope.visibility == "public" and may_browse(member)))
    )


def require_visible(member: Member, access: ScopeAccess | None) -> ScopeAccess:
    if access is None or not can_see(member, access):
        raise NotFound("scope")
    return access


def require_unarchived(access: ScopeAccess) -> None:
    if access.archived:
        raise Conflict("the scope is archived", "scope_archived")


def require_joined(member: Member, access: ScopeAccess | None) -> ScopeAccess:
    access = require_visible(member, access)
    if not access.joined:
        raise Forbidden("join the scope first", "not_joined")
    return access


def require_writable(member: Member, access: ScopeAccess | None) -> ScopeAccess:
    """Anyone who has joined a thread's parent may write in the thread."""
    access = require_visible(member, access)
    if not (root := access.parent or access).active:
        require_unarchived(require_joined(member, root))
    return access


def require_may_mark_read(member: Member, access: ScopeAccess | None) -> None:
    access = require_visible(member, access)
    require_joined(member, access.parent or access)


def may_receive(access: ScopeAccess, after_pos: int) -> bool:
    """Whether a scope's events after that position stream to the member."""
    return access.active and access.epoch <= after_pos


def may_share_presence(access: ScopeAccess) -> bool:
    return (access.parent or access).active


def is_access_unchanged(scope: rows.Scope, pos: int) -> bool:
    """Whether what was decided at that position still holds. Whatever a rule here depends on must
    move `roster_pos` when it changes."""
    return pos >= scope.roster_pos


def require_manager(member: Member, access: ScopeAccess, creator: ScopeAccess) -> None:
    """A private channel is closed to admins, so without its creator it passes to its members."""
    scope = access.scope
    inherits = scope.visibility == "private" and not creator.joined and member.role != "guest"
    if not (is_admin(member) or scope.created_by == member.id or inherits):
        raise Forbidden("only an admin or the scope's creator may manage it")


def require_may_erase_channel(member: Member, access: ScopeAccess | None) -> ScopeAccess:
    """It deletes other people's messages, which a channel's creator may not."""
    access = require_visible(member, access)
    require_admin(member, "erase a channel")
    return access


def require_may_erase_workspace(member: Member) -> None:
    if member.role != "owner":
        raise Forbidden("only an owner may erase the workspace")


def require_may_edit(member: Member, access: ScopeAccess, author_id: str) -> None:
    require_writable(member, access)
    if author_id != member.id:
        raise Forbidden("only its author may edit a message")


def require_may_choose(member: Member, access: ScopeAccess, actor_ids: tuple[str, ...]) -> None:
    require_writable(member, access)
    if member.kind != "human":
        raise Forbidden("only a person may choose an action")
    if actor_ids and member.id not in actor_ids:
        raise Forbidden("only those in the message's `actorIds` may choose an action")


def may_send_file(member: Member, file: rows.File) -> bool:
    return file.member_id == member.id and file.state != "deleted"


def can_read_file(
    member: Member, access: ScopeAccess | None, file: rows.File, *, has_message: bool
) -> bool:
    """Whoever can see its message; before it has one, its uploader."""
    if access is None or not can_see(member, access):
        return False
    return has_message if file.state == "sent" else may_send_file(member, file)


def require_may_export(member: Member) -> None:
    """What they wrote, wherever it is: the one read that outlasts leaving a scope."""
    if not is_person(member):
        raise Forbidden("only a person may export what they wrote")


def may_export_file(member: Member, access: ScopeAccess | None, file: rows.File) -> bool:
    is_own = file.member_id == member.id and file.state == "sent"
    return is_own and access is not None and not access.erased


def require_may_delete(member: Member, access: ScopeAccess, message: rows.ScopeMessage) -> None:
    """Taking text down needs no join: an admin moderates any channel that they can see, even an
    archived one."""
    if is_admin(member):
        return
    require_unarchived(access)
    if message.author_member_id != member.id:
        raise Forbidden("only its author or an admin may delete a message")
