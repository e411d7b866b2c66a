// Made by `make -C clients build`. Do not edit.
export interface paths {
    "/api/v1/audit-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The audit log of accounts and their tokens, which belong to no workspace
         * @description Open to the operator's token.
         */
        get: operations["get_accounts_audit_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/erased/{subjectId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether a workspace, or a channel of one that the caller is in, has been erased
         * @description A client that has lost one learns from this whether to drop its unsent drafts too.
         *
         *     Open to a user's token.
         */
        get: operations["get_erased"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/erasures": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List every erasure, finished or not
         * @description Open to the operator's token.
         */
        get: operations["list_erasures"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/erasures/{subjectId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How far the erasure of a user, a channel or a workspace has got
         * @description For whoever asked for it, and the operator.
         *
         *     Open to any valid token.
         */
        get: operations["get_erasure"];
        put?: never;
        post?: never;
        /**
         * Drop the record of a finished erasure
         * @description Single sign-on can then make a new, empty account for a person who was erased.
         *
         *     Open to the operator's token.
         */
        delete: operations["forget_erasure"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/frames.schema.json": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The JSON Schema of every WebSocket frame
         * @description Open to anyone.
         */
        get: operations["get_frame_schema"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/invitations/accept": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Join a workspace, as the token's user or with a new account
         * @description Someone who is a member already changes nothing: 200.
         *
         *     Open to anyone, with or without a token.
         */
        post: operations["accept_invitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/invitations/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * What a code invites to. It spends no use
         * @description Open to anyone.
         */
        post: operations["preview_invitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/me": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Who the token belongs to
         * @description Open to a user's token.
         */
        get: operations["get_me"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/messages/sync": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * What has changed since a cursor, by scope
         * @description Answers at once. Asking with the same cursor again loses nothing. Go on while `hasMore`.
         *
         *     Open to any valid token.
         */
        get: operations["sync_messages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/messages/sync/cursors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Create a sync cursor. Everything visible now is behind it
         * @description Open to any valid token.
         */
        post: operations["create_sync_cursor"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/push/key": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The server's VAPID key, with which a browser subscribes
         * @description Open to a user's token.
         */
        get: operations["get_push_key"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/push/subscriptions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the caller's push subscriptions, newest first
         * @description Open to a user's token.
         */
        get: operations["list_push_subscriptions"];
        put?: never;
        /**
         * Have mentions and DMs pushed to a browser, from all of the caller's workspaces
         * @description It lasts for as long as the caller's token. A repeat renews it.
         *
         *     Open to a user's token.
         */
        post: operations["subscribe_push"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/push/subscriptions/{subscriptionId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * End one of the caller's push subscriptions
         * @description Open to a user's token.
         */
        delete: operations["unsubscribe_push"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sign in, with a login and password or with a link's code
         * @description Open to anyone.
         */
        post: operations["sign_in"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sessions/current": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke the caller's token. Its sockets close within five seconds
         * @description Open to a user's token.
         */
        delete: operations["sign_out"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/set-up": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make the first account and its workspace
         * @description With the code that a server without users prints when it starts.
         *
         *     Open to anyone.
         */
        post: operations["set_up"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sign-in-methods": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * What a sign-in page should offer. A link always works
         * @description Open to anyone.
         */
        get: operations["get_sign_in_methods"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sso/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Sign in with what the provider sent the browser back with
         * @description Open to anyone.
         */
        post: operations["finish_sso"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sso/start": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Begin single sign-on
         * @description Open to anyone.
         */
        post: operations["start_sso"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/sweep": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Run the retention sweeps now. They also run by themselves
         * @description Open to the operator's token.
         */
        post: operations["sweep"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/token-lookup": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Find whose a token is. It is a POST because a token never travels in a URL
         * @description Open to the operator's token.
         */
        post: operations["look_up_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/tokens/{tokenId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a token
         * @description For its owner, or the operator. Its sockets close within five seconds.
         *
         *     Open to any valid token.
         */
        delete: operations["revoke_token"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List every user, active or not
         * @description Open to the operator's token.
         */
        get: operations["list_users"];
        put?: never;
        /**
         * Create a user and their first token
         * @description Open to the operator's token.
         */
        post: operations["create_user"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One user
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        get: operations["get_user"];
        put?: never;
        post?: never;
        /**
         * Erase a user and all that they wrote, for good
         * @description Their access ends at once, and the rest goes on in the background. For a person who has no
         *     account, as after an import, give the id of their member.
         *
         *     Open to the operator's token.
         */
        delete: operations["erase_user"];
        options?: never;
        head?: never;
        /**
         * Change a user's profile, or deactivate them
         * @description For the user themselves, or the operator. Deactivation revokes every token and session, and
         *     their sockets close within five seconds.
         *
         *     Open to any valid token.
         */
        patch: operations["change_user"];
        trace?: never;
    };
    "/api/v1/users/{userId}/audit-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * What a user did and what was done to them, in every workspace
         * @description Open to the operator's token.
         */
        get: operations["get_user_audit_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/creations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List what a user created that goes on working without them
         * @description Open to the operator's token.
         */
        get: operations["list_creations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/erasure-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How much erasing a user would remove
         * @description Open to the operator's token.
         */
        get: operations["preview_user_erasure"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/password": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A user's login, and whether they have a password
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        get: operations["get_login"];
        put?: never;
        /**
         * Set or change a password, and the login with it
         * @description For the user themselves, or the operator. A change ends the user's other sessions.
         *
         *     Open to any valid token.
         */
        post: operations["set_password"];
        /**
         * Clear a forgotten password, and end the user's sessions
         * @description Open to the operator's token.
         */
        delete: operations["clear_password"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/picture": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A user's picture
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        get: operations["get_picture"];
        put?: never;
        /**
         * Set a user's picture, from a JPEG, PNG, GIF or WebP
         * @description For the user themselves, or the operator. Only a small square of its middle is kept.
         *
         *     Open to any valid token.
         */
        post: operations["set_picture"];
        /**
         * Remove a user's picture
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        delete: operations["remove_picture"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/sessions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a user's sessions
         * @description For the user themselves, or the operator. One is revoked as any token is.
         *
         *     Open to any valid token.
         */
        get: operations["list_sessions"];
        put?: never;
        post?: never;
        /**
         * Revoke a user's sign-in links and sessions, except the caller's own
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        delete: operations["revoke_sessions"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/sign-in-links": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Issue a link that signs the user in once
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        post: operations["create_sign_in_link"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/tokens": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a user's tokens
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        get: operations["list_tokens"];
        put?: never;
        /**
         * Issue another token
         * @description For the user themselves, or the operator.
         *
         *     Open to any valid token.
         */
        post: operations["create_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/users/{userId}/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a user's workspaces, with their role in each
         * @description Open to the operator's token.
         */
        get: operations["list_user_workspaces"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the caller's workspaces, each with its red dot
         * @description Open to a user's token.
         */
        get: operations["list_workspaces"];
        put?: never;
        /**
         * Create a workspace, with the caller as its owner
         * @description A repeated `clientRequestId` is a 200.
         *
         *     Open to a user's token.
         */
        post: operations["create_workspace"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One workspace, with its red dot
         * @description Open to a member of the workspace.
         */
        get: operations["get_workspace"];
        put?: never;
        post?: never;
        /**
         * Erase the workspace and everything in it, for good. Its users stay
         * @description For its owners, and the operator. A repeat is answered with the progress.
         *
         *     Open to any valid token.
         */
        delete: operations["erase_workspace"];
        options?: never;
        head?: never;
        /**
         * Rename the workspace
         * @description For owners and admins.
         *
         *     Open to a member of the workspace.
         */
        patch: operations["rename_workspace"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/deliveries/{deliveryId}/attempts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Count an attempt at one of the caller's deliveries, and get the conversation so far
         * @description A 404 `delivery_gone` means that it needs no more work.
         *
         *     Open to a member of the workspace.
         */
        post: operations["begin_attempt"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/deliveries/{deliveryId}/set-aside": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Give up on one of the caller's deliveries
         * @description The asker is told in a message from the agent, whose `state` is `failed`.
         *
         *     Open to a member of the workspace.
         */
        post: operations["set_delivery_aside"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/history": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A page of a scope's messages and a page of its other activity
         * @description Each has its own cursor. Without one, it is the newest page.
         *
         *     Open to a member of the workspace.
         */
        get: operations["agent_history"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/read-check": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether a scope has a message after `after_seq`, the caller's own included
         * @description Open to a member of the workspace.
         */
        get: operations["agent_read_check"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find messages, as an agent
         * @description The same search, behind the daemon's version gate.
         *
         *     Open to a member of the workspace.
         */
        get: operations["agent_search"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agent-runtime/send": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Send a message to a channel, DM or thread
         * @description Repeats are handled as for any send.
         *
         *     Open to a member of the scope.
         */
        post: operations["agent_send"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add an agent that runs on a machine
         * @description For owners and admins. It is a member like any other, behind the version gate.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_agent"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/agents/{memberId}/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replace an agent's token
         * @description For owners and admins. The old one is revoked.
         *
         *     Open to a member of the workspace.
         */
        post: operations["replace_agent_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/audit-log": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A workspace's audit log, newest first
         * @description For its owners and admins, and the operator.
         *
         *     Open to any valid token.
         */
        get: operations["get_audit_log"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/conversations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the caller's conversations: pinned first, then the most recent
         * @description Open to a member of the workspace.
         */
        get: operations["list_conversations"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/conversations/{conversationId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One conversation
         * @description Open to a member of the workspace.
         */
        get: operations["get_conversation"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Pin or archive a conversation, for the caller alone
         * @description Open to a member of the workspace.
         */
        patch: operations["change_conversation"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/default-channels": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The channels that new people join
         * @description For owners and admins.
         *
         *     Open to a member of the workspace.
         */
        get: operations["get_default_channels"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Replace the list of public channels that new people join
         * @description For owners and admins. Guests, agents and service accounts join none.
         *
         *     Open to a member of the workspace.
         */
        patch: operations["set_default_channels"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/diagnosis": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Why a member's client did not get a message
         * @description Also compares the member's red dot in this process's memory with the database.
         *
         *     Open to the operator's token.
         */
        get: operations["diagnose"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/erasure-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How much the erasure of the workspace would delete
         * @description For its owners, and the operator.
         *
         *     Open to any valid token.
         */
        get: operations["preview_workspace_erasure"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/exports": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Start an export of what the caller wrote here
         * @description For people. It goes into the audit log, and lasts a day.
         *
         *     Open to a member of the workspace.
         */
        post: operations["start_export"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/exports/{exportId}/files/{fileId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The bytes of a file that the caller sent. It takes one `Range`
         * @description Open to a member of the workspace.
         */
        get: operations["download_exported_file"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/exports/{exportId}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The caller's own messages, by scope and `seq`, from channels that they have left too
         * @description Follow `nextCursor` until it is null: a short or empty page does not mean the end.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_exported_messages"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/files/{fileId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A file's bytes, for whoever may read its message
         * @description It takes one `Range`. Only a file with `image` is served inline and as its own type.
         *
         *     Open to a member of the workspace.
         */
        get: operations["download_file"];
        put?: never;
        post?: never;
        /**
         * Discard one's own unsent file
         * @description Open to a member of the workspace.
         */
        delete: operations["discard_file"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/files/{fileId}/thumbnail": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A small WebP of a file that has `image`
         * @description Open to a member of the workspace.
         */
        get: operations["download_thumbnail"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/hooks/{secret}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Post through an incoming webhook
         * @description The URL is the secret. The body may also be a form, with the JSON in its field `payload`.
         *
         *     Open to anyone.
         */
        post: operations["post_to_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/imported-people": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the imported people who have yet to claim their accounts
         * @description For owners.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_imported_people"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/invitations": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the invitations that can still be accepted
         * @description For owners and admins.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_invitations"];
        put?: never;
        /**
         * Make a link into the workspace
         * @description For owners and admins; with `memberId`, for owners. A repeated `clientRequestId` gets the same
         *     link: 200.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_invitation"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/invitations/{invitationId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke an invitation
         * @description For owners and admins. Those who have accepted it stay.
         *
         *     Open to a member of the workspace.
         */
        delete: operations["revoke_invitation"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/machines": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List machines, with their daemons' versions
         * @description For owners and admins.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_machines"];
        put?: never;
        /**
         * Add a machine
         * @description For owners and admins. Its token opens the daemon's socket and nothing else.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_machine"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/machines/{machineId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Remove a machine
         * @description For owners and admins. A 409 while it has agents: remove those as members first.
         *
         *     Open to a member of the workspace.
         */
        delete: operations["remove_machine"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/machines/{machineId}/agents": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a machine's agents
         * @description For owners and admins. They fit one page.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_machine_agents"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/machines/{machineId}/endpoint": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A machine's endpoint, and why it is failing if it is
         * @description For owners and admins.
         *
         *     Open to a member of the workspace.
         */
        get: operations["get_endpoint"];
        put?: never;
        /**
         * Post a machine's deliveries to a URL, in place of a daemon
         * @description For owners and admins. It replaces any earlier URL, and its secret.
         *
         *     Open to a member of the workspace.
         */
        post: operations["set_endpoint"];
        /**
         * Remove a machine's endpoint
         * @description For owners and admins. Its deliveries wait for a daemon.
         *
         *     Open to a member of the workspace.
         */
        delete: operations["remove_endpoint"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/machines/{machineId}/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replace a machine's token
         * @description For owners and admins. The old one is revoked.
         *
         *     Open to a member of the workspace.
         */
        post: operations["replace_machine_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/members": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the workspace's members
         * @description Not for guests.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_members"];
        put?: never;
        /**
         * Add a user to the workspace
         * @description For owners and admins. Only an owner makes another.
         *
         *     Open to a member of the workspace.
         */
        post: operations["add_member"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/members/{memberId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One member, even a removed one: old messages still name them
         * @description Open to a member of the workspace.
         */
        get: operations["get_member"];
        put?: never;
        post?: never;
        /**
         * Remove a member, or leave
         * @description Open to a member of the workspace.
         */
        delete: operations["remove_member"];
        options?: never;
        head?: never;
        /**
         * Change a member's role
         * @description Open to a member of the workspace.
         */
        patch: operations["change_member"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/members/{memberId}/picture": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A member's picture
         * @description Open to a member of the workspace.
         */
        get: operations["get_member_picture"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/mentions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the messages that mention the caller, newest first
         * @description Open to a member of the workspace.
         */
        get: operations["list_mentions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/owners": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Make a member an owner, such as when the only one has been deactivated
         * @description Open to the operator's token.
         */
        post: operations["appoint_owner"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/read": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark scopes read
         * @description A position never moves back or past the tail. No `activitySeq` means its tail.
         *
         *     Open to a member of the scope.
         */
        post: operations["mark_read"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/read-all": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Mark every joined scope read
         * @description Open to a member of the workspace.
         */
        post: operations["mark_all_read"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/retention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How long the workspace keeps messages
         * @description Open to a member of the workspace.
         */
        get: operations["get_retention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Set how long the workspace keeps messages
         * @description For owners. Older ones are deleted for good, starting at once, in every DM and in
         *     every channel without a setting of its own.
         *
         *     Open to a member of the workspace.
         */
        patch: operations["set_retention"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/retention/preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Count the messages that a setting would delete at once
         * @description For whoever may make that setting.
         *
         *     Open to a member of the workspace.
         */
        get: operations["preview_retention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List channels and DMs
         * @description Open to a member of the workspace.
         */
        get: operations["list_scopes"];
        put?: never;
        /**
         * Create a channel or open a DM
         * @description The caller is a member. A DM of the same people exists, or a `clientRequestId` is repeated: 200.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_scope"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One scope
         * @description Open to a member of the workspace.
         */
        get: operations["get_scope"];
        put?: never;
        post?: never;
        /**
         * Erase a channel, with its threads and files, for good
         * @description For owners and admins who can see it, and the operator. A repeat is answered with the progress.
         *
         *     Open to any valid token.
         */
        delete: operations["erase_channel"];
        options?: never;
        head?: never;
        /**
         * Change a scope, its members, or the caller's notification setting
         * @description To join a public channel or follow a thread, add your own member id; to leave, remove it.
         *
         *     Open to a member of the workspace.
         */
        patch: operations["change_scope"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/erasure-preview": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How much the erasure of a channel would delete
         * @description For owners and admins who can see it, and the operator.
         *
         *     Open to any valid token.
         */
        get: operations["preview_channel_erasure"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/files": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Upload a file, to send with `fileIds` in this scope or its threads
         * @description The body is its bytes. Until it is sent only the uploader can read it, and it expires.
         *
         *     Open to a member of the workspace.
         */
        post: operations["upload_file"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/kept-threads": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List the threads that still have replies although their roots have been purged
         * @description History ends at the scope's `floorSeq`, above them. Each root is a deleted message.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_kept_threads"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/members": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a scope's members
         * @description Open to a member of the workspace.
         */
        get: operations["list_scope_members"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A page of history, ascending by `seq`
         * @description With neither bound, the newest page. `hasMore` looks in the direction of paging.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_messages"];
        put?: never;
        /**
         * Send a message
         * @description A repeat of the same `clientMessageId` is a 200 with the first message as it is now, or a 409
         *     if the body differs from the one first sent.
         *
         *     Open to a member of the scope.
         */
        post: operations["send_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * One message
         * @description Open to a member of the workspace.
         */
        get: operations["get_message"];
        put?: never;
        post?: never;
        /**
         * Delete a message
         * @description For its author and admins. It keeps its `seq` and its thread, and loses its body and reactions.
         *
         *     Open to a member of the workspace.
         */
        delete: operations["delete_message"];
        options?: never;
        head?: never;
        /**
         * Edit one's own message
         * @description Open to a member of the scope.
         */
        patch: operations["edit_message"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/actions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Choose one of a message's actions
         * @description For people only. The first choice stands, and any other is a 409 `already_decided`.
         *
         *     Open to a member of the scope.
         */
        post: operations["choose_action"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/append": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add text to one's own streaming message
         * @description A repeat changes nothing. A gap, or other text at that place, is a 409 `offset_mismatch`. After
         *     the end it is a 409 `message_finished`.
         *
         *     Open to a member of the scope.
         */
        post: operations["append_text"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/finish": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * End one's own streaming message
         * @description A repeat changes nothing. If it has ended otherwise, that is a 409 `message_finished`; but one
         *     that failed by silence can still be given a whole `body`.
         *
         *     Open to a member of the scope.
         */
        post: operations["finish_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/reactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A message's reactions, and which are the caller's
         * @description Open to a member of the workspace.
         */
        get: operations["get_reactions"];
        put?: never;
        /**
         * React to a message. A repeat changes nothing
         * @description Open to a member of the scope.
         */
        post: operations["add_reaction"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/reactions/{reaction}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Take a reaction back. A repeat changes nothing
         * @description Open to a member of the scope.
         */
        delete: operations["remove_reaction"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/reactors": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Who gave each reaction, for up to 200 of a message's
         * @description Open to a member of the workspace.
         */
        get: operations["get_reactors"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/stop": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Stop a streaming message
         * @description For anyone who may write there. It keeps the text so far.
         *
         *     Open to a member of the scope.
         */
        post: operations["stop_message"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/messages/{messageId}/thread": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * A page of the replies to a message
         * @description Open to a member of the workspace.
         */
        get: operations["get_thread"];
        put?: never;
        /**
         * Reply to a message
         * @description The first reply creates the thread's scope. Repeats are handled as for a send.
         *
         *     Open to a member of the scope.
         */
        post: operations["send_reply"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/received-reactions": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The 20 newest reactions by others to the caller's messages
         * @description Open to a member of the workspace.
         */
        get: operations["get_received_reactions"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/retention": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * How long a scope keeps messages
         * @description Open to a member of the workspace.
         */
        get: operations["get_scope_retention"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        /**
         * Set how long a channel keeps messages, whatever its workspace does
         * @description For owners and admins who can see it. Older ones are deleted for good, starting at once.
         *
         *     Open to a member of the workspace.
         */
        patch: operations["set_scope_retention"];
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/typing": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Show the caller as typing for six seconds
         * @description The same as the stream's `typing` frame, for a caller with no socket.
         *
         *     Open to a member of the workspace.
         */
        post: operations["show_typing"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/scopes/{scopeId}/webhooks": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * List a channel's webhooks, without their URLs
         * @description For its managers.
         *
         *     Open to a member of the workspace.
         */
        get: operations["list_webhooks"];
        put?: never;
        /**
         * Make a URL that posts to a channel
         * @description For its managers. The URL is a secret, and takes what Slack's incoming webhooks take.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_webhook"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/search": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Find messages that the caller may see
         * @description Text results come newest first, semantic ones nearest first, and hybrid ones best first by
         *     words and meaning together. Follow `nextCursor` with the same query until it is null: a short
         *     page does not mean the end.
         *
         *     Open to a member of the workspace.
         */
        get: operations["search"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/service-accounts": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Add a service account
         * @description For owners and admins. It is a member with a token, and with no machine or version gate.
         *
         *     Open to a member of the workspace.
         */
        post: operations["create_service_account"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/service-accounts/{memberId}/token": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        /**
         * Replace a service account's token
         * @description For owners and admins. The old one is revoked.
         *
         *     Open to a member of the workspace.
         */
        post: operations["replace_service_account_token"];
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/snapshot": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * The first screen, and the cursor from which to open the stream
         * @description Open to a member of the workspace.
         */
        get: operations["get_snapshot"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/api/v1/workspaces/{workspaceId}/webhooks/{webhookId}": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        get?: never;
        put?: never;
        post?: never;
        /**
         * Revoke a webhook
         * @description For its channel's managers, and for admins. Its messages stay.
         *
         *     Open to a member of the workspace.
         */
        delete: operations["remove_webhook"];
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/healthz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether the process is running
         * @description Open to anyone.
         */
        get: operations["check_health"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
    "/readyz": {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        /**
         * Whether the database answers and takes writes, and its schema is current
         * @description Also 503 while the server is overloaded or draining.
         *
         *     Open to anyone.
         */
        get: operations["check_readiness"];
        put?: never;
        post?: never;
        delete?: never;
        options?: never;
        head?: never;
        patch?: never;
        trace?: never;
    };
}
export type webhooks = Record<string, never>;
export interface components {
    schemas: {
        /**
         * AcceptInvitation
         * @description Only `code` with a user's token; all four without one, which makes an account.
         */
        AcceptInvitation: {
            /** @description The code, or the whole link. */
            code: string;
            /** @default null */
            login?: string | null;
            /** @default null */
            name?: string | null;
            /** @default null */
            password?: string | null;
        };
        /**
         * Ack
         * @description Everything up to this event has been applied.
         */
        Ack: {
            /** @default null */
            ackedEventId?: string | null;
            ackedEventSeq: number;
            /** @default null */
            clientId?: string | null;
            /** @default null */
            cursorGeneration?: string | null;
            /** @enum {unknown} */
            kind: "ack";
        };
        /** Action */
        Action: {
            /** @example approve */
            actionId: string;
            /** @example Approve */
            label: string;
        };
        /**
         * Activity
         * @description Something other than a new message. `message` is the one concerned, as it is now.
         */
        Activity: {
            activitySeq: number;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            actorMemberId: string;
            /** @description For a reaction: given, or taken back. */
            added: boolean | null;
            createdAt: string;
            message: components["schemas"]["Message"] | null;
            reaction: string | null;
            /** @enum {unknown} */
            type: "conversation.upserted" | "membership.changed" | "message.created" | "message.deleted" | "message.updated" | "presence.changed" | "reaction.changed" | "read_state.changed" | "scope.removed" | "scope.upserted" | "thread.updated";
        };
        /** AddMember */
        AddMember: {
            /**
             * @default member
             * @enum {unknown}
             */
            role?: "admin" | "guest" | "member" | "owner";
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** AgentHistory */
        AgentHistory: {
            activities: components["schemas"]["Activity"][];
            hasMore: boolean;
            hasMoreActivities: boolean;
            messages: components["schemas"]["Message"][];
            /** @description The next call's `after_activity_seq`. */
            nextActivitySeq: number;
        };
        /** AgentSend */
        AgentSend: {
            /** @default [] */
            actions?: components["schemas"]["Action"][];
            /**
             * @description Who may choose an action. By default, any person who may write here.
             * @default null
             */
            actorIds?: string[] | null;
            /**
             * @description It may be blank only with `streaming` or files.
             * @default
             * @example Shipped.
             */
            body?: string;
            /** @default null */
            clientMessageId?: string | null;
            /** @default [] */
            fileIds?: string[];
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            /**
             * @description More text will be appended.
             * @default false
             */
            streaming?: boolean;
        };
        /**
         * AgentStatuses
         * @description Agents whose status has changed, by member id. It goes to sockets that subscribe to a scope,
         *     but not a guest's, and is not replayed.
         */
        AgentStatuses: {
            /** @enum {unknown} */
            kind: "agent.status";
            statuses: {
                [key: string]: "offline" | "online" | "working";
            };
        };
        /** Appended */
        Appended: {
            /** @description In code points. */
            length: number;
        };
        /** AppendText */
        AppendText: {
            /** @description The code points that the message has already. */
            offset: number;
            /**
             * @description Empty, it only shows that the author is at work.
             * @example Shipped.
             */
            text: string;
        };
        /** AppointOwner */
        AppointOwner: {
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** Attempt */
        Attempt: {
            agentName: string;
            /** @description The agent's message whose `clientMessageId` is the `deliveryId`. */
            answer: components["schemas"]["Message"] | null;
            /** @description It ends with the delivery's message. */
            history: components["schemas"]["Utterance"][];
            /** @description The delivery's, as it is now. */
            message: components["schemas"]["Message"];
        };
        /** AuditEntry */
        AuditEntry: {
            /** @example member.role_changed */
            action: string;
            /** @description A member, a user, or `operator`. */
            actorId: string;
            actorUserId: string | null;
            /** @description Also true if the operator acted as the actor. */
            byOperator: boolean;
            createdAt: string;
            details: Record<string, never>;
            entryId: string;
            /** @description What it was done to. */
            subjectId: string;
            /** @description The token that the actor called with. */
            tokenId: string | null;
            /** @description The person it was done to, if any. */
            userId: string | null;
            /** @description Null in the log of accounts. */
            workspaceId: string | null;
        };
        /** AuditPage */
        AuditPage: {
            entries: components["schemas"]["AuditEntry"][];
            /** @description By id, what the page's users and members are called now. */
            names: {
                [key: string]: string;
            };
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /** BeginAttempt */
        BeginAttempt: {
            /** @description The first is 1. */
            attempt: number;
            /**
             * @description How many earlier messages.
             * @default 50
             */
            history?: number;
        };
        /** ChangeConversation */
        ChangeConversation: {
            archived?: boolean;
            pinned?: boolean;
        };
        /** ChangedUser */
        ChangedUser: {
            active: boolean;
            /** @description With `active: false`, the first page of what the user created. */
            created: components["schemas"]["CreationPage"] | null;
            createdAt: string;
            /** @description True for everyone, unless the operator has limited it. */
            mayCreateWorkspaces: boolean;
            /** @example Ana */
            name: string;
            pictureId: string | null;
            title: string | null;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** ChangeMember */
        ChangeMember: {
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
        };
        /** ChangeScope */
        ChangeScope: {
            /** @default [] */
            addMemberIds?: string[];
            archived?: boolean;
            /** @example releases */
            name?: string;
            /** @enum {unknown} */
            notification?: "active" | "auto-wake" | "mute" | "no-wake" | "quiet";
            /** @default [] */
            removeMemberIds?: string[];
            topic?: string | null;
            /** @enum {unknown} */
            visibility?: "private" | "public";
        };
        /** ChangeUser */
        ChangeUser: {
            /** @description For the operator. */
            active?: boolean;
            /** @description For the operator. */
            mayCreateWorkspaces?: boolean;
            /** @example releases */
            name?: string;
            title?: string | null;
        };
        /** ChooseAction */
        ChooseAction: {
            /** @example approve */
            actionId: string;
        };
        /** ClientFacts */
        ClientFacts: {
            clientId: string;
            /** @description To the server process that answered. */
            connected: boolean;
            /**
             * @description Of that event, if its ack gave it.
             * @default null
             */
            eventId?: string | null;
            /** @enum {unknown} */
            kind: "stream" | "sync";
            /** @description The last event that it confirmed. */
            position: number | null;
            verdict: ("acked" | "before_join" | "marker_missing" | "member_removed" | "no_checkpoint" | "no_such_message" | "not_acked" | "not_joined" | "not_requested" | "scope_archived" | "skipped_by_snapshot" | "snapshot_required" | "unknown" | "upgrade_required") | null;
        };
        ClientFrame: components["schemas"]["Ack"] | components["schemas"]["Resume"] | components["schemas"]["Subscribe"] | components["schemas"]["Unsubscribe"] | components["schemas"]["Typing"] | components["schemas"]["Pong"];
        /**
         * Conversation
         * @description A joined scope's entry in the caller's list. Its last message is the newest one since the
         *     caller joined, deleted or not.
         */
        Conversation: {
            archived: boolean;
            /** @example cnv_3e8a5d71c09f4b26a7e0 */
            conversationId: string;
            /** @enum {unknown} */
            kind: "channel" | "dm" | "thread";
            lastMessage: components["schemas"]["Message"] | null;
            lastMessageId: string | null;
            lastMessageSeq: number | null;
            pinned: boolean;
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            sortAt: string;
        };
        /** ConversationPage */
        ConversationPage: {
            conversations: components["schemas"]["Conversation"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            /** @description The scope of each conversation. */
            scopes: components["schemas"]["Scope"][];
        };
        /**
         * ConversationPayload
         * @description `conversation.upserted`
         */
        ConversationPayload: {
            conversation: components["schemas"]["Conversation"];
        };
        /** CreateAgent */
        CreateAgent: {
            /** @default null */
            expiresInSeconds?: number | null;
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            /** @example releases */
            name: string;
            /**
             * @description Of its token, and of each replacement.
             * @default false
             */
            readOnly?: boolean;
            /**
             * @default member
             * @enum {unknown}
             */
            role?: "admin" | "guest" | "member";
        };
        /** CreatedAccount */
        CreatedAccount: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @description Shown once: only its hash is stored. */
            token: string;
            tokenId: string;
        };
        /** CreatedEndpoint */
        CreatedEndpoint: {
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            /** @description Verifies the requests. Shown only this once. */
            secret: string;
            url: string;
        };
        /** CreatedInvitation */
        CreatedInvitation: {
            /** @description Not listed later: only its hash is stored. */
            code: string;
            createdAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            createdBy: string;
            expiresAt: string;
            invitationId: string;
            maxUses: number | null;
            /**
             * @description The imported person it is for.
             * @default null
             */
            memberId?: string | null;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
            scopeIds: string[];
            url: string;
            uses: number;
        };
        /** CreatedMachine */
        CreatedMachine: {
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            /** @description Shown once: only its hash is stored. */
            token: string;
            tokenId: string;
        };
        /** CreatedUser */
        CreatedUser: {
            /** @description Shown once: only its hash is stored. */
            token: string;
            tokenId: string;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** CreatedWebhook */
        CreatedWebhook: {
            createdAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            createdBy: string;
            /**
             * @description The author of its messages.
             * @example mem_9d27b4e0a1c65f83d4b9
             */
            memberId: string;
            /** @example Grafana */
            name: string;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            /** @description A secret, shown only this once. */
            url: string;
            /** @example whk_81d4c6a02f7e93b5d1c8 */
            webhookId: string;
        };
        /** CreateInvitation */
        CreateInvitation: {
            /** @default null */
            clientRequestId?: string | null;
            /** @default 604800 */
            expiresInSeconds?: number;
            /** @default null */
            maxUses?: number | null;
            /**
             * @description An imported person. The one who accepts becomes them, in their role.
             * @default null
             */
            memberId?: string | null;
            /**
             * @default member
             * @enum {unknown}
             */
            role?: "admin" | "guest" | "member" | "owner";
            /** @default [] */
            scopeIds?: string[];
        };
        /** CreateScope */
        CreateScope: {
            /** @default null */
            clientRequestId?: string | null;
            /** @default [] */
            memberIds?: string[];
            /** @default null */
            name?: string | null;
            /** @default null */
            topic?: string | null;
            /** @enum {unknown} */
            type: "channel" | "dm";
            /**
             * @description A channel is private unless this says otherwise.
             * @default null
             */
            visibility?: ("private" | "public") | null;
        };
        /** CreateServiceAccount */
        CreateServiceAccount: {
            /** @default null */
            expiresInSeconds?: number | null;
            /** @example releases */
            name: string;
            /**
             * @description Of its token, and of each replacement.
             * @default false
             */
            readOnly?: boolean;
            /**
             * @default member
             * @enum {unknown}
             */
            role?: "admin" | "guest" | "member";
        };
        /** CreateSyncCursor */
        CreateSyncCursor: {
            /** @example laptop */
            clientId: string;
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** CreateToken */
        CreateToken: {
            /**
             * @description The operator keeps it, to act as the user. Its use is audited.
             * @default false
             */
            borrowed?: boolean;
            /** @default null */
            expiresInSeconds?: number | null;
            /** @default null */
            name?: string | null;
            /** @default false */
            readOnly?: boolean;
        };
        /** CreateWorkspace */
        CreateWorkspace: {
            /** @default null */
            clientRequestId?: string | null;
            /** @example releases */
            name: string;
        };
        /**
         * Creation
         * @description Something that goes on working without the person who created it.
         */
        Creation: {
            createdAt: string;
            /** @description The person, or an agent or service account of theirs. */
            createdBy: string | null;
            id: string;
            /**
             * @example workspace
             * @example machine
             * @example agent
             * @example service_account
             * @example webhook
             * @example endpoint
             * @example invitation
             */
            kind: string;
            name: string | null;
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** CreationPage */
        CreationPage: {
            creations: components["schemas"]["Creation"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        DaemonClientFrame: components["schemas"]["Ready"] | components["schemas"]["DeliveryAck"] | components["schemas"]["DaemonPing"];
        /**
         * DaemonPing
         * @description For a daemon whose WebSocket library shows no control frames. The answer is a `pong`.
         */
        DaemonPing: {
            /** @enum {unknown} */
            kind: "ping";
        };
        DaemonServerFrame: components["schemas"]["ReadyOk"] | components["schemas"]["Delivery"] | components["schemas"]["Pong"] | components["schemas"]["ErrorFrame"];
        /** Decision */
        Decision: {
            actionId: string;
            decidedAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
        };
        /** DefaultChannels */
        DefaultChannels: {
            scopeIds: string[];
        };
        /**
         * Delivery
         * @description A message for an agent, as it is now. Each new connection gets it again until it is acked.
         */
        Delivery: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            agentMemberId: string;
            /**
             * @description How many the agent has begun.
             * @default 0
             */
            attempts?: number;
            /**
             * @description Why a `mention` wakes it, unless the send mentions it.
             * @default null
             */
            cause?: ("action" | "edit" | "reply") | null;
            /** @description Opaque; the same in a repeat. */
            deliveryId: string;
            /** @enum {unknown} */
            kind: "delivery";
            message: components["schemas"]["Message"];
            parentMessageId: string | null;
            parentScopeId: string | null;
            /** @enum {unknown} */
            reason: "auto-wake" | "dm" | "mention";
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            /** @enum {unknown} */
            scopeType: "channel" | "dm" | "thread";
            seq: number;
        };
        /**
         * DeliveryAck
         * @description This one delivery has been handled. Repeating it does no harm.
         */
        DeliveryAck: {
            /** @description Opaque; the same in a repeat. */
            deliveryId: string;
            /** @enum {unknown} */
            kind: "ack";
        };
        /**
         * Delta
         * @description Text appended to a streaming message. It is not replayed and may be lost: an `offset` past
         *     the code points that the client has shows a gap.
         */
        Delta: {
            /** @enum {unknown} */
            kind: "delta";
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            offset: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            text: string;
        };
        /** Diagnosis */
        Diagnosis: {
            checkedAt: string;
            clients: components["schemas"]["ClientFacts"][];
            explanation: string;
            hasMarker: boolean;
            membership: components["schemas"]["MembershipFacts"] | null;
            message: components["schemas"]["MessageFacts"] | null;
            scope: components["schemas"]["ScopeFacts"];
            stream: components["schemas"]["StreamFacts"];
            unread: components["schemas"]["UnreadFacts"];
            /** @enum {unknown} */
            verdict: "acked" | "before_join" | "marker_missing" | "member_removed" | "no_checkpoint" | "no_such_message" | "not_acked" | "not_joined" | "not_requested" | "scope_archived" | "skipped_by_snapshot" | "snapshot_required" | "unknown" | "upgrade_required";
            /** @description Only for an agent. */
            wake: components["schemas"]["WakeFacts"] | null;
        };
        /** Done */
        Done: {
            /** @default true */
            ok?: boolean;
        };
        /** EditMessage */
        EditMessage: {
            /** @example Shipped. */
            body: string;
        };
        /** Endpoint */
        Endpoint: {
            createdAt: string;
            /** @description Null if the latest request succeeded. */
            lastError: string | null;
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            /** @description Set while it cannot be reached. */
            retryAt: string | null;
            url: string;
        };
        /** Erased */
        Erased: {
            erased: boolean;
        };
        /**
         * Erasure
         * @description An erasure's progress. `counts` has what has gone so far.
         */
        Erasure: {
            /**
             * @example {
             *       "messages": 1204,
             *       "files": 17
             *     }
             */
            counts: {
                [key: string]: number;
            };
            createdAt: string;
            finishedAt: string | null;
            /** @enum {unknown} */
            kind: "channel" | "user" | "workspace";
            /** @description For display. Null at the start and the end. */
            stage: string | null;
            /** @enum {unknown} */
            state: "done" | "running";
            /** @description The id of the user, channel or workspace. */
            subjectId: string;
            workspaceId: string | null;
        };
        /** ErasurePage */
        ErasurePage: {
            erasures: components["schemas"]["Erasure"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /**
         * ErasurePreview
         * @description How much an erasure would remove.
         */
        ErasurePreview: {
            /**
             * @example {
             *       "messages": 1204,
             *       "files": 17
             *     }
             */
            counts: {
                [key: string]: number;
            };
            /** @description Counting stopped early: there may be more. */
            isPartial: boolean;
            name: string;
            /** @description The id of the user, channel or workspace. */
            subjectId: string;
        };
        /** ErrorAnswer */
        ErrorAnswer: {
            error: components["schemas"]["ErrorDetail"];
        };
        /** ErrorDetail */
        ErrorDetail: {
            /** @example not_found */
            code: string;
            /** @example no such scope */
            message: string;
        };
        /**
         * ErrorFrame
         * @description A frame was refused. The socket stays open.
         */
        ErrorFrame: {
            /**
             * @example ack_regressed
             * @example ack_mismatch
             * @example bad_frame
             */
            code: string;
            /** @enum {unknown} */
            kind: "error";
            message: string;
        };
        /**
         * EventFrame
         * @description A change. `presence.changed` has no `eventSeq`, nor has an event of a scope that the socket
         *     has subscribed to and the member has not joined. Inside a batch none has a `cursor`.
         */
        EventFrame: {
            conversationId: string | null;
            cursor?: string;
            entitySeq: number;
            eventId: string;
            eventSeq?: number;
            /** @enum {unknown} */
            kind: "event";
            payload: components["schemas"]["MessagePayload"] | components["schemas"]["ThreadPayload"] | components["schemas"]["ReactionPayload"] | components["schemas"]["ScopePayload"] | components["schemas"]["RemovalPayload"] | components["schemas"]["ConversationPayload"] | components["schemas"]["ReadPayload"] | components["schemas"]["MembershipPayload"] | components["schemas"]["PresencePayload"];
            scopeId: string | null;
            /** @enum {unknown} */
            type: "conversation.upserted" | "membership.changed" | "message.created" | "message.deleted" | "message.updated" | "presence.changed" | "reaction.changed" | "read_state.changed" | "scope.removed" | "scope.upserted" | "thread.updated";
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /**
         * EventsFrame
         * @description With `batch=true`: several events under one cursor.
         */
        EventsFrame: {
            cursor: string;
            events: components["schemas"]["EventFrame"][];
            /** @enum {unknown} */
            kind: "events";
        };
        /**
         * Excerpt
         * @description Up to about 260 characters of the body or of a file's name, with … where it is cut.
         */
        Excerpt: {
            ranges: components["schemas"]["TextRange"][];
            text: string;
        };
        /** Export */
        Export: {
            expiresAt: string;
            /** @example exp_52c9e07a4b1d83f6a2e4 */
            exportId: string;
        };
        /** File */
        File: {
            /**
             * @description Without `image`, only the uploader's word.
             * @example text/plain
             */
            contentType: string;
            /** @example fil_7a40d9c2e61b85f3a0d4 */
            fileId: string;
            /**
             * @description Set if it is safe to show. It then has a thumbnail.
             * @default null
             */
            image?: components["schemas"]["ImageSize"] | null;
            /** @example plan.pdf */
            name: string;
            /** @description In bytes. */
            size: number;
        };
        /** FinishMessage */
        FinishMessage: {
            /**
             * @description Replaces the text.
             * @default null
             */
            body?: string | null;
            /**
             * @default complete
             * @enum {unknown}
             */
            state?: "complete" | "failed";
        };
        /**
         * FinishSso
         * @description `code` and `state` are what the provider added to the address.
         */
        FinishSso: {
            code: string;
            /** @description A secret that ties the sign-in to the browser that began it. */
            flow: string;
            state: string;
        };
        /** Hello */
        Hello: {
            cursorGeneration: string;
            /** @enum {unknown} */
            kind: "hello";
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @description Events after this one follow. */
            resumeFrom: number;
            /** @enum {unknown} */
            viewerRole: "admin" | "guest" | "member" | "owner";
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** ImageSize */
        ImageSize: {
            height: number;
            width: number;
        };
        /**
         * ImportedPerson
         * @description A member whom nobody has claimed yet.
         */
        ImportedPerson: {
            email: string | null;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            name: string;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
        };
        /** ImportedPersonPage */
        ImportedPersonPage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            people: components["schemas"]["ImportedPerson"][];
        };
        /** Invitation */
        Invitation: {
            createdAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            createdBy: string;
            expiresAt: string;
            invitationId: string;
            maxUses: number | null;
            /**
             * @description The imported person it is for.
             * @default null
             */
            memberId?: string | null;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
            scopeIds: string[];
            uses: number;
        };
        /** InvitationCode */
        InvitationCode: {
            /** @description The code, or the whole link. */
            code: string;
        };
        /** InvitationPage */
        InvitationPage: {
            invitations: components["schemas"]["Invitation"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /** InvitationPreview */
        InvitationPreview: {
            expiresAt: string;
            /** @description A name. */
            invitedBy: string;
            /**
             * @description The imported person it is for.
             * @default null
             */
            memberName?: string | null;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
            workspaceName: string;
        };
        /** IssuedToken */
        IssuedToken: {
            /** @description Shown once: only its hash is stored. */
            token: string;
            tokenId: string;
        };
        /**
         * Joined
         * @description A new account also gets a session.
         */
        Joined: {
            /** @default null */
            deviceKey?: string | null;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @default null */
            token?: string | null;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** KeptThreads */
        KeptThreads: {
            /** @description The threads' roots, newest first. */
            messages: components["schemas"]["Message"][];
            /** @description Null on the last page. */
            nextBeforeSeq: number | null;
        };
        /** LookUpToken */
        LookUpToken: {
            /** @description A token, or its id. */
            token: string;
        };
        /** Machine */
        Machine: {
            createdAt: string;
            /** @description Null if none has been reported. */
            daemonVersion: string | null;
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            /** @example build-box */
            name: string;
            upgradeRequired: boolean;
        };
        /** MachinePage */
        MachinePage: {
            machines: components["schemas"]["Machine"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /** MarkRead */
        MarkRead: {
            targets: components["schemas"]["ReadTarget"][];
        };
        /** Me */
        Me: {
            name: string;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** Member */
        Member: {
            /**
             * @description Who added an agent or a service account.
             * @default null
             */
            createdBy?: string | null;
            /**
             * @description Still a member, but cannot sign in.
             * @default false
             */
            deactivated?: boolean;
            /** @enum {unknown} */
            kind: "agent" | "human" | "service";
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @example Release bot */
            name: string;
            /** @default null */
            pictureId?: string | null;
            removed: boolean;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
            /**
             * @description Of an agent, where members are read. `working`: it has a delivery.
             * @enum {unknown}
             */
            status?: "offline" | "online" | "working";
            /**
             * @default null
             * @example Support, Lisbon
             */
            title?: string | null;
            userId: string | null;
        };
        /** MemberPage */
        MemberPage: {
            members: components["schemas"]["Member"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /** MembershipFacts */
        MembershipFacts: {
            firstStreamedSeq: number;
            joined: boolean;
            lastReadSeq: number;
            /** @enum {unknown} */
            notification: "active" | "auto-wake" | "mute" | "no-wake" | "quiet";
        };
        /**
         * MembershipPayload
         * @description `membership.changed`: the viewer's role in the workspace. It also follows a person's
         *     erasure: drop the names that you hold, and the messages of scopes that do not stream.
         */
        MembershipPayload: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            revision: number;
            /** @enum {unknown} */
            viewerRole: "admin" | "guest" | "member" | "owner";
        };
        /** Mention */
        Mention: {
            message: components["schemas"]["Message"];
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
            unread: boolean;
        };
        /** MentionPage */
        MentionPage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            results: components["schemas"]["Mention"][];
        };
        /**
         * Message
         * @description `reactionRevision` covers the reactions, and `revision` all else, but for the text that is
         *     appended while `state` is `streaming`.
         */
        Message: {
            actions?: components["schemas"]["Action"][];
            /** @description Who may choose an action. Absent: any person who may write here. */
            actorIds?: string[];
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            authorMemberId: string;
            /**
             * @description Null once deleted.
             * @example Shipped.
             */
            body: string | null;
            clientMessageId: string | null;
            createdAt: string;
            decision?: components["schemas"]["Decision"];
            deleted: boolean;
            editedAt: string | null;
            /** @default [] */
            files?: components["schemas"]["File"][];
            /** @description The members whom it tells, and `channel`. Absent if there are none. */
            mentions?: string[];
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            reactionRevision: number;
            reactions: components["schemas"]["ReactionCount"][];
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
            /**
             * @default complete
             * @enum {unknown}
             */
            state?: "complete" | "failed" | "stopped" | "streaming";
            thread: components["schemas"]["ThreadBadge"] | null;
        };
        /** MessageAnswer */
        MessageAnswer: {
            message: components["schemas"]["Message"];
        };
        /** MessageFacts */
        MessageFacts: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            authorMemberId: string;
            deleted: boolean;
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            seq: number;
        };
        /** MessagePage */
        MessagePage: {
            hasMore: boolean;
            messages: components["schemas"]["Message"][];
        };
        /**
         * MessagePayload
         * @description `message.created`, `message.updated`, `message.deleted`: the message as it is now.
         */
        MessagePayload: {
            message: components["schemas"]["Message"];
        };
        /** Named */
        Named: {
            /** @example releases */
            name: string;
        };
        /**
         * OwnMessage
         * @description It has nothing that others added, since its author may no longer be where it is.
         */
        OwnMessage: {
            body: string;
            /** @description Null for a DM, and for a channel that the caller cannot see. */
            channelName: string | null;
            createdAt: string;
            editedAt: string | null;
            files: components["schemas"]["File"][];
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            parentMessageId: string | null;
            /** @description For a reply: its channel or DM. */
            parentScopeId: string | null;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
            /** @enum {unknown} */
            state: "complete" | "failed" | "stopped" | "streaming";
        };
        /** OwnMessagePage */
        OwnMessagePage: {
            messages: components["schemas"]["OwnMessage"][];
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /** PasswordState */
        PasswordState: {
            hasPassword: boolean;
            login: string | null;
        };
        /** Ping */
        Ping: {
            /** @enum {unknown} */
            kind: "ping";
            serverTime: string;
        };
        /** Pong */
        Pong: {
            /** @enum {unknown} */
            kind: "pong";
        };
        /**
         * PresencePayload
         * @description `presence.changed`. The state lapses `ttlMs` after it arrives unless it is repeated.
         */
        PresencePayload: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            presenceKey: string;
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            /** @enum {unknown} */
            state: "active" | "away" | "typing";
            ttlMs: number;
        };
        /** PushKey */
        PushKey: {
            /** @description The `applicationServerKey`, in base64url. */
            publicKey: string;
        };
        /**
         * PushKeys
         * @description In base64url.
         */
        PushKeys: {
            auth: string;
            p256dh: string;
        };
        /** PushSubscription */
        PushSubscription: {
            preview: boolean;
            renewedAt: string;
            /**
             * @description The endpoint's host.
             * @example push.example.com
             */
            service: string;
            /** @example psh_5a0c93e7b1d4f8260c7e */
            subscriptionId: string;
            userAgent: string;
        };
        /** PushSubscriptionList */
        PushSubscriptionList: {
            subscriptions: components["schemas"]["PushSubscription"][];
        };
        /** React */
        React: {
            /** @example 👍🏽 */
            reaction: string;
        };
        /** ReactionCount */
        ReactionCount: {
            count: number;
            /** @example 👍🏽 */
            reaction: string;
        };
        /**
         * ReactionPayload
         * @description `reaction.changed`: one member's change, and the counts as they are now.
         */
        ReactionPayload: {
            /** @description Read once `lastReadActivitySeq` reaches it. */
            activitySeq: number;
            added: boolean;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            authorMemberId: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            reaction: string;
            reactionRevision: number;
            reactions: components["schemas"]["ReactionCount"][];
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
        };
        /** Reactions */
        Reactions: {
            /** @description The caller's reactions to this message. */
            own: string[];
            reactionRevision: number;
            reactions: components["schemas"]["ReactionCount"][];
        };
        /** Reactor */
        Reactor: {
            memberId: string;
            reaction: string;
        };
        /** Reactors */
        Reactors: {
            /** @description In the order given. The counts show if there are more. */
            reactors: components["schemas"]["Reactor"][];
        };
        /** ReadCheck */
        ReadCheck: {
            hasNew: boolean;
            lastSeq: number;
        };
        /**
         * ReadPayload
         * @description `read_state.changed`. Only the reader's own devices get the fields after `readSeq`.
         */
        ReadPayload: {
            hasMention?: boolean;
            hasUnread?: boolean;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            readSeq: number;
            readState?: components["schemas"]["ReadState"];
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** ReadState */
        ReadState: {
            lastReadActivitySeq: number;
            lastReadSeq: number;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @description In a DM, how far each other one has read. */
            peers: {
                [key: string]: number;
            };
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** ReadStates */
        ReadStates: {
            readState: {
                [key: string]: components["schemas"]["ReadState"];
            };
        };
        /** ReadTarget */
        ReadTarget: {
            /** @default null */
            activitySeq?: number | null;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
        };
        /**
         * Ready
         * @description A daemon's first frame.
         */
        Ready: {
            /**
             * @default null
             * @example agentteam/v1.4.0
             */
            daemonVersion?: string | null;
            /** @enum {unknown} */
            kind: "ready";
            /**
             * @description The most deliveries to be unacked at a time.
             * @default 100
             */
            window?: number;
        };
        /** ReadyOk */
        ReadyOk: {
            /** @enum {unknown} */
            kind: "ready.ok";
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
        };
        /** ReceivedReaction */
        ReceivedReaction: {
            /** @description Read once `lastReadActivitySeq` reaches it. */
            activitySeq: number;
            memberId: string;
            reaction: string;
            /** @description Of the caller's message. */
            seq: number;
        };
        /** ReceivedReactions */
        ReceivedReactions: {
            /** @description Newest first. */
            reactions: components["schemas"]["ReceivedReaction"][];
        };
        /**
         * RemovalPayload
         * @description `scope.removed`: forget the scope and its threads.
         */
        RemovalPayload: {
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /**
         * Resume
         * @description Go on from after this event.
         */
        Resume: {
            afterEventSeq: number;
            /** @default null */
            clientId?: string | null;
            /** @default null */
            cursorGeneration?: string | null;
            /** @enum {unknown} */
            kind: "resume";
        };
        /** Retention */
        Retention: {
            /** @description The workspace's or the channel's own setting. */
            days: number | null;
            /** @description After how many days messages go here. Null: never. */
            effectiveDays: number | null;
        };
        /**
         * RetentionPreview
         * @description Add up the pages.
         */
        RetentionPreview: {
            /** @description With replies, and those marked as deleted. */
            messages: number;
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
        };
        /**
         * Scope
         * @description A channel, DM or thread as the caller sees it. The tails, `hasUnread` and `hasMention`
         *     change without `revision`.
         */
        Scope: {
            archived: boolean;
            /** @example cnv_3e8a5d71c09f4b26a7e0 */
            conversationId: string;
            createdAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            createdBy: string;
            /** @description The first message that streams to the caller. */
            effectiveFromSeq: number | null;
            /**
             * @description Messages through this `seq` are purged: drop any copies.
             * @default 0
             */
            floorSeq?: number;
            /** @default false */
            hasMention?: boolean;
            hasUnread: boolean;
            joined: boolean;
            lastActivitySeq: number;
            lastSeq: number;
            memberCount: number;
            /** @description A DM's people. */
            memberIds: string[] | null;
            /** @example releases */
            name: string | null;
            /** @enum {unknown} */
            notification: "active" | "auto-wake" | "mute" | "no-wake" | "quiet";
            parentMessageId: string | null;
            parentScopeId: string | null;
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            topic: string | null;
            /** @enum {unknown} */
            type: "channel" | "dm" | "thread";
            /** @enum {unknown} */
            visibility: "private" | "public";
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** ScopeFacts */
        ScopeFacts: {
            archived: boolean;
            lastActivitySeq: number;
            lastSeq: number;
        };
        /** ScopePage */
        ScopePage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            scopes: components["schemas"]["Scope"][];
        };
        /**
         * ScopePayload
         * @description `scope.upserted`
         */
        ScopePayload: {
            readState: components["schemas"]["ReadState"];
            scope: components["schemas"]["Scope"];
            /** @description The conversation's, once no message is left to derive it from. */
            sortAt?: string;
        };
        /** ScopeTail */
        ScopeTail: {
            lastSeq: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /**
         * SearchPage
         * @description A page may be short, or empty, and still have a `nextCursor`.
         */
        SearchPage: {
            nextCursor: string | null;
            /** @default null */
            notice?: string | null;
            /** @default false */
            partial?: boolean;
            results: components["schemas"]["SearchResult"][];
        };
        /** SearchResult */
        SearchResult: {
            /** @description Absent before version 0.2. */
            excerpt?: components["schemas"]["Excerpt"];
            message: components["schemas"]["Message"];
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
        };
        /** SendMessage */
        SendMessage: {
            /** @default [] */
            actions?: components["schemas"]["Action"][];
            /**
             * @description Who may choose an action. By default, any person who may write here.
             * @default null
             */
            actorIds?: string[] | null;
            /**
             * @description It may be blank only with `streaming` or files.
             * @default
             * @example Shipped.
             */
            body?: string;
            /** @default null */
            clientMessageId?: string | null;
            /** @default [] */
            fileIds?: string[];
            /**
             * @description More text will be appended.
             * @default false
             */
            streaming?: boolean;
        };
        /** Sent */
        Sent: {
            message: components["schemas"]["Message"];
            /** @description Those mentioned who are not told. Absent if there are none. */
            notInScope?: string[];
            scope: components["schemas"]["ScopeTail"];
        };
        ServerFrame: components["schemas"]["Hello"] | components["schemas"]["EventFrame"] | components["schemas"]["EventsFrame"] | components["schemas"]["Delta"] | components["schemas"]["AgentStatuses"] | components["schemas"]["Ping"] | components["schemas"]["SnapshotRequired"] | components["schemas"]["ErrorFrame"];
        /** Session */
        Session: {
            createdAt: string;
            current: boolean;
            /** @description From the `User-Agent` that signed in. */
            device: string | null;
            expiresAt: string | null;
            tokenId: string;
        };
        /** Sessions */
        Sessions: {
            /** @description Newest first. */
            sessions: components["schemas"]["Session"][];
        };
        /** SetDefaultChannels */
        SetDefaultChannels: {
            scopeIds: string[];
        };
        /** SetEndpoint */
        SetEndpoint: {
            /**
             * @description For the version gate, as a daemon gives it in `ready`.
             * @default null
             */
            daemonVersion?: string | null;
            /** @example https://agent.example.com/wake */
            url: string;
        };
        /** SetPassword */
        SetPassword: {
            /**
             * @description Needed if there is one, except from the operator.
             * @default null
             */
            currentPassword?: string | null;
            /**
             * @description Needed the first time.
             * @default null
             */
            login?: string | null;
            password: string;
        };
        /** SetRetention */
        SetRetention: {
            /** @description Null: a workspace keeps everything, and a channel follows its workspace. */
            days: number | null;
        };
        /** SetUp */
        SetUp: {
            /** @description The code, or the whole link. */
            code: string;
            /**
             * @description Case, spaces and Unicode forms do not matter.
             * @example ada@example.com
             */
            login: string;
            /** @example releases */
            name: string;
            password: string;
            /** @example releases */
            workspaceName: string;
        };
        /** SignedIn */
        SignedIn: {
            /** @default null */
            deviceKey?: string | null;
            expiresAt: string;
            /** @description The session's. Shown once: only its hash is stored. */
            token: string;
            tokenId: string;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /**
         * SignIn
         * @description Either `login` and `password`, or `code`.
         */
        SignIn: {
            /** @default null */
            code?: string | null;
            /** @default null */
            deviceKey?: string | null;
            /** @default null */
            login?: string | null;
            /** @default null */
            password?: string | null;
        };
        /** SignInLink */
        SignInLink: {
            code: string;
            expiresAt: string;
            url: string;
        };
        /** SignInMethods */
        SignInMethods: {
            password: boolean;
            sso: boolean;
        };
        /**
         * SlackMessage
         * @description What a Slack incoming webhook takes. Other fields, such as `channel`, are ignored.
         */
        SlackMessage: {
            /** @default null */
            attachments?: Record<string, never>[] | null;
            /** @default null */
            blocks?: Record<string, never>[] | null;
            /** @default true */
            mrkdwn?: boolean;
            /**
             * @default null
             * @example *Deployed* <https://example.com/7|build 7>
             */
            text?: string | null;
        };
        /**
         * Snapshot
         * @description The first conversations, with their scopes, newest messages and read state by scope id.
         */
        Snapshot: {
            conversations: components["schemas"]["Conversation"][];
            cursorGeneration: string;
            /**
             * @description Whether `<@channel>` mentions the caller.
             * @default true
             */
            isPerson?: boolean;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            messages: {
                [key: string]: components["schemas"]["Message"][];
            };
            /** @description Continues `GET …/conversations`. */
            nextCursor: string | null;
            readState: {
                [key: string]: components["schemas"]["ReadState"];
            };
            scopes: components["schemas"]["Scope"][];
            serverTime: string;
            snapshotEventSeq: number;
            snapshotVersion: string;
            streamCursor: string;
            /** @enum {unknown} */
            viewerRole: "admin" | "guest" | "member" | "owner";
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /**
         * SnapshotRequired
         * @description The stream cannot go on from the client's position. The socket then closes.
         */
        SnapshotRequired: {
            cursorGeneration: string;
            /** @enum {unknown} */
            kind: "snapshot.required";
            /** @enum {unknown} */
            reason: "backlog_too_large" | "cursor_expired" | "cursor_invalid" | "no_cursor";
        };
        /** StartedSso */
        StartedSso: {
            /** @description A secret that ties the sign-in to the browser that began it. */
            flow: string;
            /** @description The provider's page, to send the browser to. */
            url: string;
        };
        /** StreamFacts */
        StreamFacts: {
            /** @description The event that carries the message. */
            eventSeq: number | null;
            /** @description Set when that event is older than the rows looked at. */
            eventSeqAtMost: number | null;
            /** @description Events up to here have been swept. */
            floor: number;
            head: number;
            /** @description How far the stream has got in this scope. */
            scopeSeq: number;
        };
        /** Subscribe */
        Subscribe: {
            /** @enum {unknown} */
            kind: "subscribeVisibleScope";
            /**
             * @default active
             * @enum {unknown}
             */
            mode?: "active" | "prefetch";
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /**
         * SubscribePush
         * @description A browser's `PushSubscription.toJSON()`, and perhaps `preview`.
         */
        SubscribePush: {
            /** @example https://push.example.com/4f2a */
            endpoint: string;
            /**
             * @description Ignored.
             * @default null
             */
            expirationTime?: number | null;
            keys: components["schemas"]["PushKeys"];
            /**
             * @description With text, a push is delivered at once or never. Without, it waits a day.
             * @default true
             */
            preview?: boolean;
        };
        /** SyncCursor */
        SyncCursor: {
            cursor: string;
        };
        /** SyncedScope */
        SyncedScope: {
            /** @description Every other event, in order. */
            activities: components["schemas"]["EventFrame"][];
            hasMore: boolean;
            messages: components["schemas"]["Message"][];
            nextSeq: number;
            removed: boolean;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** SyncPage */
        SyncPage: {
            cursor: string;
            hasMore: boolean;
            scopes: components["schemas"]["SyncedScope"][];
            /** @enum {unknown} */
            viewerRole: "admin" | "guest" | "member" | "owner";
        };
        /**
         * TextRange
         * @description From `start` up to but not including `end`, counted in Unicode code points.
         */
        TextRange: {
            end: number;
            start: number;
        };
        /** ThreadBadge */
        ThreadBadge: {
            lastReplyAt: string;
            replyCount: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** ThreadPage */
        ThreadPage: {
            hasMore: boolean;
            lastReplyAt: string | null;
            messages: components["schemas"]["Message"][];
            replyCount: number;
            /** @description Null until the first reply. */
            scopeId: string | null;
        };
        /**
         * ThreadPayload
         * @description `thread.updated`: a message's badge as it is now. Its text has not changed since the last
         *     event that held it. Only for sockets with the subprotocol agentteam.v2.
         */
        ThreadPayload: {
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            revision: number;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            seq: number;
            thread: components["schemas"]["ThreadBadge"];
        };
        /** TokenOwner */
        TokenOwner: {
            /** @description A user, a machine, an agent or a service account. */
            ownerId: string;
            ownerName: string;
            token: components["schemas"]["TokenSummary"];
            /** @description False once it has expired, or its owner has gone. */
            works: boolean;
            /** @description Null for a user. */
            workspaceId: string | null;
        };
        /** TokenPage */
        TokenPage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            tokens: components["schemas"]["TokenSummary"][];
        };
        /** TokenSummary */
        TokenSummary: {
            createdAt: string;
            /** @default null */
            expiresAt?: string | null;
            /**
             * @default api
             * @enum {unknown}
             */
            kind?: "api" | "borrowed" | "session";
            /** @default null */
            name?: string | null;
            /** @default false */
            readOnly?: boolean;
            tokenId: string;
        };
        /** Typing */
        Typing: {
            /** @enum {unknown} */
            kind: "typing";
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** UnreadFacts */
        UnreadFacts: {
            agree: boolean;
            database: boolean;
            runtime: boolean;
            runtimeWasWarm: boolean;
            unreadScopeId: string | null;
        };
        /** Unsubscribe */
        Unsubscribe: {
            /** @enum {unknown} */
            kind: "unsubscribeVisibleScope";
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
        };
        /** User */
        User: {
            active: boolean;
            createdAt: string;
            /** @description True for everyone, unless the operator has limited it. */
            mayCreateWorkspaces: boolean;
            /** @example Ana */
            name: string;
            pictureId: string | null;
            title: string | null;
            /** @example usr_c40e7a19f35b82d6e1a7 */
            userId: string;
        };
        /** UserErasurePreview */
        UserErasurePreview: {
            /**
             * @example {
             *       "messages": 1204,
             *       "files": 17
             *     }
             */
            counts: {
                [key: string]: number;
            };
            /** @description Counting stopped early: there may be more. */
            isPartial: boolean;
            name: string;
            /** @description The workspaces whose only owner this is. */
            ownerlessWorkspaceIds: string[];
            /** @description The id of the user, channel or workspace. */
            subjectId: string;
        };
        /** UserPage */
        UserPage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            users: components["schemas"]["User"][];
        };
        /**
         * Utterance
         * @description A message as a model should read it.
         */
        Utterance: {
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            authorMemberId: string;
            authorName: string;
            createdAt: string;
            /** @default [] */
            files?: components["schemas"]["File"][];
            /** @example msg_f1c6083b9ae2574d0c3a */
            messageId: string;
            /** @description The body, with `@name` for mentions, then files. */
            text: string;
        };
        /** WakeFacts */
        WakeFacts: {
            /**
             * @description Begun by the agent, while it is in the outbox.
             * @default 0
             */
            attempts?: number;
            daemonConnected: boolean;
            explanation: string;
            loopLimitReached: boolean;
            /** @example mch_52c7e9a04b1d86f3c0e8 */
            machineId: string;
            outbox: ("queued" | "sent") | null;
            /** @description By the agent's present settings. */
            reason: ("auto-wake" | "dm" | "mention") | null;
            /** @default false */
            setAside?: boolean;
        };
        /** Webhook */
        Webhook: {
            createdAt: string;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            createdBy: string;
            /**
             * @description The author of its messages.
             * @example mem_9d27b4e0a1c65f83d4b9
             */
            memberId: string;
            /** @example Grafana */
            name: string;
            /** @example scp_3e8a5d71c09f4b26a7e0 */
            scopeId: string;
            /** @example whk_81d4c6a02f7e93b5d1c8 */
            webhookId: string;
        };
        /** WebhookList */
        WebhookList: {
            webhooks: components["schemas"]["Webhook"][];
        };
        /** Workspace */
        Workspace: {
            /** @description Null with `includeUnread=false`. */
            hasUnread: boolean | null;
            /** @example mem_9d27b4e0a1c65f83d4b9 */
            memberId: string;
            /** @example Acme */
            name: string;
            /** @enum {unknown} */
            role: "admin" | "guest" | "member" | "owner";
            /** @example wsp_6b1f0c52d7a94e38b2c5 */
            workspaceId: string;
        };
        /** WorkspacePage */
        WorkspacePage: {
            /** @description Null on the last page. A page before it may be short. */
            nextCursor: string | null;
            workspaces: components["schemas"]["Workspace"][];
        };
    };
    responses: never;
    parameters: never;
    requestBodies: never;
    headers: never;
    pathItems: never;
}
export type $defs = Record<string, never>;
export interface operations {
    get_accounts_audit_log: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
        };
    };
    get_erased: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                subjectId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erased"];
                };
            };
        };
    };
    list_erasures: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErasurePage"];
                };
            };
        };
    };
    get_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                subjectId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    forget_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                subjectId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    get_frame_schema: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": Record<string, never>;
                };
            };
        };
    };
    accept_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AcceptInvitation"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joined"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joined"];
                };
            };
        };
    };
    preview_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["InvitationCode"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InvitationPreview"];
                };
            };
        };
    };
    get_me: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Me"];
                };
            };
        };
    };
    sync_messages: {
        parameters: {
            query: {
                cursor: string;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SyncPage"];
                };
            };
        };
    };
    create_sync_cursor: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateSyncCursor"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SyncCursor"];
                };
            };
        };
    };
    get_push_key: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushKey"];
                };
            };
        };
    };
    list_push_subscriptions: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushSubscriptionList"];
                };
            };
        };
    };
    subscribe_push: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SubscribePush"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PushSubscription"];
                };
            };
        };
    };
    unsubscribe_push: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                subscriptionId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    sign_in: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SignIn"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignedIn"];
                };
            };
        };
    };
    sign_out: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    set_up: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetUp"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Joined"];
                };
            };
        };
    };
    get_sign_in_methods: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInMethods"];
                };
            };
        };
    };
    finish_sso: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["FinishSso"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignedIn"];
                };
            };
        };
    };
    start_sso: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["StartedSso"];
                };
            };
        };
    };
    sweep: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    look_up_token: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["LookUpToken"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenOwner"];
                };
            };
        };
    };
    revoke_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                tokenId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    list_users: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserPage"];
                };
            };
        };
    };
    create_user: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Named"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedUser"];
                };
            };
        };
    };
    get_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["User"];
                };
            };
        };
    };
    erase_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    change_user: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChangeUser"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ChangedUser"];
                };
            };
        };
    };
    get_user_audit_log: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
        };
    };
    list_creations: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreationPage"];
                };
            };
        };
    };
    preview_user_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["UserErasurePreview"];
                };
            };
        };
    };
    get_login: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PasswordState"];
                };
            };
        };
    };
    set_password: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetPassword"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PasswordState"];
                };
            };
        };
    };
    clear_password: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["PasswordState"];
                };
            };
        };
    };
    get_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
        };
    };
    set_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["User"];
                };
            };
        };
    };
    remove_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["User"];
                };
            };
        };
    };
    list_sessions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sessions"];
                };
            };
        };
    };
    revoke_sessions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    create_sign_in_link: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SignInLink"];
                };
            };
        };
    };
    list_tokens: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["TokenPage"];
                };
            };
        };
    };
    create_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["CreateToken"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
        };
    };
    list_user_workspaces: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                userId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspacePage"];
                };
            };
        };
    };
    list_workspaces: {
        parameters: {
            query?: {
                cursor?: string | null;
                includeUnread?: boolean;
                limit?: number;
            };
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WorkspacePage"];
                };
            };
        };
    };
    create_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateWorkspace"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    get_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    erase_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    rename_workspace: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Named"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Workspace"];
                };
            };
        };
    };
    begin_attempt: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                deliveryId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["BeginAttempt"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Attempt"];
                };
            };
        };
    };
    set_delivery_aside: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                deliveryId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    agent_history: {
        parameters: {
            query: {
                afterActivitySeq?: number | null;
                afterSeq?: number | null;
                beforeSeq?: number | null;
                limit?: number;
                scopeId: string;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AgentHistory"];
                };
            };
        };
    };
    agent_read_check: {
        parameters: {
            query: {
                afterSeq?: number;
                scopeId: string;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReadCheck"];
                };
            };
        };
    };
    agent_search: {
        parameters: {
            query: {
                authorMemberId?: string | null;
                cursor?: string | null;
                from?: string | null;
                limit?: number;
                mode?: "hybrid" | "semantic" | "text";
                q: string;
                scopeId?: string | null;
                timeZone?: string;
                to?: string | null;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchPage"];
                };
            };
        };
    };
    agent_send: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AgentSend"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
        };
    };
    create_agent: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateAgent"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedAccount"];
                };
            };
        };
    };
    replace_agent_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
        };
    };
    get_audit_log: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["AuditPage"];
                };
            };
        };
    };
    list_conversations: {
        parameters: {
            query?: {
                archived?: boolean;
                cursor?: string | null;
                kind?: "all" | "channel" | "dm" | "thread";
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ConversationPage"];
                };
            };
        };
    };
    get_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                conversationId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
        };
    };
    change_conversation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                conversationId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChangeConversation"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Conversation"];
                };
            };
        };
    };
    get_default_channels: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DefaultChannels"];
                };
            };
        };
    };
    set_default_channels: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetDefaultChannels"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["DefaultChannels"];
                };
            };
        };
    };
    diagnose: {
        parameters: {
            query: {
                clientId?: string | null;
                memberId: string;
                messageId?: string | null;
                scopeId: string;
                seq?: number | null;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Diagnosis"];
                };
            };
        };
    };
    preview_workspace_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErasurePreview"];
                };
            };
        };
    };
    start_export: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Export"];
                };
            };
        };
    };
    download_exported_file: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                exportId: string;
                fileId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description Success. */
            206: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
        };
    };
    list_exported_messages: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                exportId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["OwnMessagePage"];
                };
            };
        };
    };
    download_file: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                fileId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
            /** @description Success. */
            206: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
        };
    };
    discard_file: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                fileId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    download_thumbnail: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                fileId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
        };
    };
    post_to_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                secret: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SlackMessage"];
            };
        };
        responses: {
            /** @description Stored. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "text/plain": "ok";
                };
            };
        };
    };
    list_imported_people: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ImportedPersonPage"];
                };
            };
        };
    };
    list_invitations: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["InvitationPage"];
                };
            };
        };
    };
    create_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateInvitation"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedInvitation"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedInvitation"];
                };
            };
        };
    };
    revoke_invitation: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                invitationId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    list_machines: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MachinePage"];
                };
            };
        };
    };
    create_machine: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Named"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedMachine"];
                };
            };
        };
    };
    remove_machine: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    list_machine_agents: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
        };
    };
    get_endpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Endpoint"];
                };
            };
        };
    };
    set_endpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetEndpoint"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedEndpoint"];
                };
            };
        };
    };
    remove_endpoint: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    replace_machine_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                machineId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
        };
    };
    list_members: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
        };
    };
    add_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AddMember"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
        };
    };
    get_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
        };
    };
    remove_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
        };
    };
    change_member: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChangeMember"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
        };
    };
    get_member_picture: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "*/*": string;
                };
            };
        };
    };
    list_mentions: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MentionPage"];
                };
            };
        };
    };
    appoint_owner: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AppointOwner"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Member"];
                };
            };
        };
    };
    mark_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["MarkRead"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReadStates"];
                };
            };
        };
    };
    mark_all_read: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    get_retention: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retention"];
                };
            };
        };
    };
    set_retention: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetRetention"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retention"];
                };
            };
        };
    };
    preview_retention: {
        parameters: {
            query?: {
                cursor?: string | null;
                days?: number | null;
                scopeId?: string | null;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["RetentionPreview"];
                };
            };
        };
    };
    list_scopes: {
        parameters: {
            query?: {
                cursor?: string | null;
                filter?: "all" | "archived" | "joined" | "public";
                limit?: number;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ScopePage"];
                };
            };
        };
    };
    create_scope: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateScope"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scope"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scope"];
                };
            };
        };
    };
    get_scope: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scope"];
                };
            };
        };
    };
    erase_channel: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            202: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Erasure"];
                };
            };
        };
    };
    change_scope: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChangeScope"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Scope"];
                };
            };
        };
    };
    preview_channel_erasure: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ErasurePreview"];
                };
            };
        };
    };
    upload_file: {
        parameters: {
            query: {
                name: string;
            };
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/octet-stream": string;
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["File"];
                };
            };
        };
    };
    list_kept_threads: {
        parameters: {
            query?: {
                beforeSeq?: number;
                limit?: number;
            };
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["KeptThreads"];
                };
            };
        };
    };
    list_scope_members: {
        parameters: {
            query?: {
                cursor?: string | null;
                limit?: number;
            };
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MemberPage"];
                };
            };
        };
    };
    list_messages: {
        parameters: {
            query?: {
                afterSeq?: number | null;
                beforeSeq?: number | null;
                limit?: number;
            };
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessagePage"];
                };
            };
        };
    };
    send_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendMessage"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
        };
    };
    get_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    delete_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    edit_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["EditMessage"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    choose_action: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["ChooseAction"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    append_text: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["AppendText"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Appended"];
                };
            };
        };
    };
    finish_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: {
            content: {
                "application/json": components["schemas"]["FinishMessage"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    get_reactions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reactions"];
                };
            };
        };
    };
    add_reaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["React"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reactions"];
                };
            };
        };
    };
    remove_reaction: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                reaction: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reactions"];
                };
            };
        };
    };
    get_reactors: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Reactors"];
                };
            };
        };
    };
    stop_message: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["MessageAnswer"];
                };
            };
        };
    };
    get_thread: {
        parameters: {
            query?: {
                afterSeq?: number | null;
                beforeSeq?: number | null;
                limit?: number;
            };
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ThreadPage"];
                };
            };
        };
    };
    send_reply: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                messageId: string;
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SendMessage"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Sent"];
                };
            };
        };
    };
    get_received_reactions: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["ReceivedReactions"];
                };
            };
        };
    };
    get_scope_retention: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retention"];
                };
            };
        };
    };
    set_scope_retention: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["SetRetention"];
            };
        };
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Retention"];
                };
            };
        };
    };
    show_typing: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    list_webhooks: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["WebhookList"];
                };
            };
        };
    };
    create_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                scopeId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["Named"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedWebhook"];
                };
            };
        };
    };
    search: {
        parameters: {
            query: {
                authorMemberId?: string | null;
                cursor?: string | null;
                from?: string | null;
                limit?: number;
                mode?: "hybrid" | "semantic" | "text";
                q: string;
                scopeId?: string | null;
                timeZone?: string;
                to?: string | null;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["SearchPage"];
                };
            };
        };
    };
    create_service_account: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody: {
            content: {
                "application/json": components["schemas"]["CreateServiceAccount"];
            };
        };
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["CreatedAccount"];
                };
            };
        };
    };
    replace_service_account_token: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                memberId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            201: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["IssuedToken"];
                };
            };
        };
    };
    get_snapshot: {
        parameters: {
            query?: {
                advanceStreamCursor?: boolean;
                clientId?: string | null;
                limitMessages?: number;
                limitScopes?: number;
                source?: ("desktop" | "miniapp" | "web") | null;
            };
            header?: never;
            path: {
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Snapshot"];
                };
            };
        };
    };
    remove_webhook: {
        parameters: {
            query?: never;
            header?: never;
            path: {
                webhookId: string;
                workspaceId: string;
            };
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    check_health: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
    check_readiness: {
        parameters: {
            query?: never;
            header?: never;
            path?: never;
            cookie?: never;
        };
        requestBody?: never;
        responses: {
            /** @description Success. */
            200: {
                headers: {
                    [name: string]: unknown;
                };
                content: {
                    "application/json": components["schemas"]["Done"];
                };
            };
        };
    };
}
