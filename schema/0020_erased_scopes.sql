-- Erasing channels and workspaces. sql/bootstrap.sql explains the column and the keys.
-- runs-beside: 0001

ALTER TABLE scopes ADD COLUMN erased_pos BIGINT NOT NULL DEFAULT 0;

ALTER TABLE scopes ADD KEY by_parent (parent_scope_id, id);

ALTER TABLE channel_names ADD KEY by_scope (scope_id, name_id);

ALTER TABLE files ADD KEY by_scope (scope_id, id);

ALTER TABLE creations ADD KEY by_workspace (workspace_id, id);

ALTER TABLE domain_joins ADD KEY by_workspace (workspace_id, user_id);
