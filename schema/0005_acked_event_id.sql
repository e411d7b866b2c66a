-- The id of the event that a device last acknowledged. sql/bootstrap.sql explains the columns.
-- runs-beside: 0001

ALTER TABLE im_stream_cursors ADD COLUMN acked_event_id VARCHAR(100) NOT NULL DEFAULT '';

ALTER TABLE im_stream_cursors ADD COLUMN acked_event_id_seq BIGINT NOT NULL DEFAULT 0;
