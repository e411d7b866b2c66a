-- name: PushSave :batchexec
-- A browser that subscribes again takes its row over, for whoever is signed in now.
-- bound: len(rows)
INSERT INTO push_subscriptions
  (id, user_id, token_id, endpoint, public_key, auth_secret, preview_until, user_agent, renewed_at)
VALUES (?, ?, ?, ?, ?, ?, ?, ?, ?)
ON DUPLICATE KEY UPDATE
  user_id = VALUES(user_id),
  token_id = VALUES(token_id),
  endpoint = VALUES(endpoint),
  public_key = VALUES(public_key),
  auth_secret = VALUES(auth_secret),
  preview_until = VALUES(preview_until),
  user_agent = VALUES(user_agent),
  renewed_at = VALUES(renewed_at);

-- name: PushGetAny :one
-- Saves a server where nobody has subscribed all further work.
-- bound: 1
SELECT id FROM push_subscriptions ORDER BY id LIMIT 1;

-- name: PushListOfUsers :many
-- bound: limit
SELECT id, user_id FROM push_subscriptions FORCE INDEX (by_user)
WHERE user_id IN (sqlc.slice(user_ids))
ORDER BY user_id, id
LIMIT ?;

-- name: PushList :many
-- bound: len(ids)
SELECT * FROM push_subscriptions FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids));

-- name: PushListTokens :many
-- Tells which subscriptions still have their token.
-- bound: len(ids)
SELECT id, expires_at FROM auth_tokens FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids));

-- name: PushListUsers :many
-- The same for those made with a JWT, which last for as long as their user is active.
-- bound: len(ids)
SELECT id, active FROM users FORCE INDEX (PRIMARY) WHERE id IN (sqlc.slice(ids));

-- name: PushDelete :execrows
-- Leaves a row that has been saved again since it was read.
-- bound: len(keys)
DELETE FROM push_subscriptions WHERE (/*each:keys*/ id = ? AND renewed_at = ? /*end*/);
