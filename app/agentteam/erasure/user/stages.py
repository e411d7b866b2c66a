"""The order of the work. All that could write goes first, then what others can see."""

from functools import partial

from agentteam.accounts.pictures import Pictures
from agentteam.erasure.runner import Stage
from agentteam.erasure.user import account, content, members
from agentteam.erasure.user.members import for_each_member
from agentteam.files.freeing import FileSweeper
from agentteam.im.commit.store import Store
from agentteam.im.purging.purger import Purger
from agentteam.search.service import Search


def user_stages(
    store: Store, purger: Purger, search: Search, files: FileSweeper, pictures: Pictures
) -> list[Stage]:
    each = partial(for_each_member, store)
    return [
        Stage("workspaces", partial(members.leave_workspaces, store)),
        Stage("account", partial(account.delete_account, store)),
        Stage("names", each(members.rename)),
        Stage("channels", each(members.leave_channels)),
        Stage("other servers", partial(account.wait_for_other_servers, store)),
        Stage("messages", each(content.erase_messages)),
        Stage("reactions", each(content.erase_reactions)),
        Stage("activity", each(content.erase_activity)),
        Stage("copies in clients", each(members.tell_everyone)),
        Stage("purges", each(partial(content.finish_purges, purger))),
        Stage("search index", each(partial(content.scrub_index, search))),
        Stage("devices", each(members.forget_devices)),
        Stage("invitations", partial(account.disown_creations, store)),
        Stage("audit log", partial(account.scrub_audit_log, store)),
        Stage("files", each(partial(content.erase_files, files))),
        Stage("picture", partial(account.free_picture, pictures)),
    ]
