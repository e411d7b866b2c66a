-- name: AuthoredListScopes :many
-- A page of every scope that a member has ever been in, threads too.
-- bound: limit
SELECT scope_id FROM scope_memberships FORCE INDEX (PRIMARY)
WHERE member_id = ? AND scope_id > sqlc.arg(after_scope_id)
ORDER BY scope_id
LIMIT ?;

-- name: AuthoredListInRanges :many
-- Which messages of some stretches a member wrote.
-- bound: sum(through - after for _, after, through in ranges)
-- type: is_deleted=bool
SELECT scope_id, seq, id, body IS NULL AS is_deleted FROM scope_messages FORCE INDEX (PRIMARY)
WHERE (/*each:ranges*/ scope_id = ? AND seq > sqlc.arg(after) AND seq <= sqlc.arg(through) /*end*/)
  AND author_member_id = ?;
