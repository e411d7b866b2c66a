"""Everything that one server process keeps, wired together, and its background work."""

from collections.abc import AsyncIterator
from contextlib import asynccontextmanager, suppress
from functools import partial

from agentteam import diagnosis
from agentteam.accounts.own_exports import OwnExports
from agentteam.accounts.passwords import Passwords
from agentteam.accounts.pictures import Pictures
from agentteam.accounts.sessions import Sessions
from agentteam.accounts.sso import SingleSignOn
from agentteam.agents.purging import purge_outbox
from agentteam.agents.service import Agents
from agentteam.agents.status import StatusFeed
from agentteam.backfills import Backfill, Backfills
from agentteam.background import Step, repeating
from agentteam.blobs.address import open_backend
from agentteam.blobs.images import Thumbnailer
from agentteam.blobs.store import Blobs
from agentteam.erasure.channel import ChannelStages
from agentteam.erasure.runner import Eraser
from agentteam.erasure.scopes import Leftovers
from agentteam.erasure.user.stages import user_stages
from agentteam.erasure.workspace import WorkspaceStages
from agentteam.files import freeing
from agentteam.files.service import Files
from agentteam.im.commit import summaries
from agentteam.im.commit.store import Store
from agentteam.im.events.checkpoints import Checkpoints
from agentteam.im.events.sequencer import Sequencer
from agentteam.im.events.streams import Streams
from agentteam.im.identity import Identity
from agentteam.im.messages import mention_list, reactions, rollback
from agentteam.im.messages.approvals import Choose
from agentteam.im.messages.editing import Delete, Edit
from agentteam.im.messages.posting import Post
from agentteam.im.messages.streaming import Append, Finish, SilenceWatch, Stop
from agentteam.im.purging.expiry import MessageExpiry
from agentteam.im.purging.purger import OLDER_SERVERS_GONE, Purger
from agentteam.im.read_state import MarkRead
from agentteam.im.retention import Sweeper
from agentteam.im.scopes import channel_names
from agentteam.im.scopes.landing import Landings
from agentteam.im.stream.hub import Hub
from agentteam.im.stream.onlookers import Onlookers
from agentteam.im.stream.presence import Presence
from agentteam.im.sync import Sync
from agentteam.im.unread import UnreadRuntime
from agentteam.limits.guesses import Guesses
from agentteam.outbound import Outbound
from agentteam.push.notifier import Notifier
from agentteam.push.sealing import Sealer
from agentteam.push.sender import Sender
from agentteam.search import upgrade
from agentteam.search.purging import purge_embeddings, purge_index
from agentteam.search.service import Search
from agentteam.settings import Settings
from agentteam.storage import AsyncQuerier, Database, DatabaseAddress, DatabaseError
from agentteam.webhooks.endpoints import Endpoints

FORWARDABLE = (Post, Edit, Delete, Append, Finish, Stop, Choose, reactions.SetReaction, MarkRead)
"""The writes that another server may commit: plain values, with plain results."""


class Services:
    """Builds the parts. A handler asks for one by its class, so no two may have the same."""

    def __init__(
        self, settings: Settings, db: Database, history: str, cursor_key: str, outbound_key: str
    ) -> None:
        assert settings.admin_token is not None
        self.settings = settings
        self.store = store = Store(db)
        store.rewinds.history = history
        self.identity = Identity(store, settings.admin_token)
        self.guesses = Guesses(is_on=settings.rate_limits)
        self.sessions = Sessions(store, settings)
        self.passwords = Passwords(store, settings, self.sessions, self.guesses)
        self.sso = SingleSignOn(store, settings, self.sessions)
        self.streams = Streams(store, settings.stream_retention_seconds * 1000)
        self.sequencer = Sequencer(store, self.streams)
        self.checkpoints = Checkpoints(store)
        self.hub = Hub(store, self.identity)
        self.onlookers = Onlookers(store)
        self.presence = Presence(store, self.identity, self.hub, self.onlookers)
        self.unread = UnreadRuntime(store)
        self.sync = Sync(store, self.streams, cursor_key, settings.client_idle_seconds)
        self.mentions = mention_list.MentionList(store, cursor_key)
        self.own_exports = OwnExports(store, cursor_key)
        self.landings = Landings(store, settings.sweep_seconds)
        self.sweeper = Sweeper(store, settings)
        self.silence_watch = SilenceWatch(store, settings.answer_timeout_seconds)
        self.agents = Agents(store, settings, self.identity, self.hub)
        self.status_feed = StatusFeed(store, self.presence)
        self.outbound = Outbound(settings.outbound_networks)
        self.endpoints = Endpoints(store, self.agents, self.outbound, outbound_key)
        self.push_sealer = Sealer(outbound_key, settings.contact_for_push)
        self.push_sender = Sender(store, self.outbound, self.push_sealer)
        self.notifier = Notifier(store, self.presence, self.push_sender)
        self.diagnosis = diagnosis.Sources(
            store, self.streams, self.checkpoints, self.hub, self.unread, self.agents
        )
        self.search = Search(store, settings)
        self.blobs = Blobs(db.q, open_backend(settings.files_url, settings.data_dir))
        self.thumbnailer = Thumbnailer(settings.max_image_pixels)
        self.files = Files(store, self.blobs, self.thumbnailer, settings)
        self.pictures = Pictures(store, settings, self.blobs, self.thumbnailer)
        self.purger = Purger(store)
        self.purger.scope_hooks.append(partial(purge_embeddings, store))
        self.purger.home_hooks += [partial(purge_index, store), partial(purge_outbox, store)]
        self.expiry = MessageExpiry(store, self.purger, settings.sweep_seconds, cursor_key)
        leftovers, settle = Leftovers(store, self.files.sweeper), settings.erasure_settle_seconds
        self.eraser = Eraser(
            db.q,
            {
                "channel": ChannelStages(store, self.purger, leftovers).stages(),
                "workspace": WorkspaceStages(store, self.purger, leftovers, settle).stages(),
                "user": user_stages(
                    store, self.purger, self.search, self.files.sweeper, self.pictures
                ),
            },
        )
        self.backfills = Backfills(
            db.q,
            [
                Backfill(channel_names.BACKFILL, 3, partial(channel_names.backfill_names, db.q)),
                Backfill(reactions.BACKFILL, 3, partial(reactions.backfill_spellings, store)),
                Backfill("scrub_old_text", 4, self.search.scrubber.backfill),
                Backfill(upgrade.BACKFILL, 7, partial(upgrade.upgrade_index, store)),
                Backfill(summaries.BACKFILL, 6, partial(rollback.copy_summaries, store)),
                Backfill(mention_list.BACKFILL, 11, partial(mention_list.backfill, store)),
                Backfill(freeing.BACKFILL, 12, self.files.sweeper.backfill),
                OLDER_SERVERS_GONE,
                *self.search.backfills(),
            ],
        )

    def background_steps(self) -> list[Step]:
        return [
            self.sequencer.step,
            self.sequencer.shared.catch_up_step,
            self.sequencer.shared.take_over_step,
            self.streams.scan_step,
            self.streams.compact_step,
            self.streams.slow_check_step,
            self.checkpoints.step,
            self.hub.tick_step,
            self.hub.access_step,
            self.onlookers.step,
            self.presence.deliver_step,
            self.presence.repeat_step,
            self.sweeper.step,
            self.expiry.step,
            self.landings.step,
            self.pictures.step,
            self.silence_watch.step,
            self.backfills.step,
            self.eraser.step,
            self.files.sweeper.free_step,
            self.files.sweeper.sweep_step,
            *self.agents.background_steps(),
            self.status_feed.step,
            self.endpoints.scan_step,
            self.endpoints.feed_step,
            self.notifier.step,
            self.push_sender.step,
            *self.search.background_steps(),
        ]


async def _shared_secret(q: AsyncQuerier, name: str) -> str:
    await q.secret_insert_if_absent(name=name)
    secret = await q.secret_get(name=name)
    assert secret is not None
    return secret


@asynccontextmanager
async def open_services(settings: Settings) -> AsyncIterator[Services]:
    """The services with no background work running."""
    assert settings.database_url is not None
    db = Database(DatabaseAddress.parse(settings.database_url), settings.database_pool_size)
    await db.open()
    try:
        history = await _shared_secret(db.q, "history")
        cursor_key = await _shared_secret(db.q, "sync_cursor_key")
        yield Services(
            settings, db, history, cursor_key, await _shared_secret(db.q, "outbound_key")
        )
    finally:
        await db.close()


@asynccontextmanager
async def run_in_background(im: Services) -> AsyncIterator[None]:
    try:
        async with repeating(im.background_steps()):
            yield
    finally:
        await im.outbound.close()
        with suppress(DatabaseError):
            await im.checkpoints.save_all()
