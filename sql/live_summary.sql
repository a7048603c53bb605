-- Keeps one state for each sensor current as `readings` changes, so that
--   SELECT sensor, pearson(state) FROM summaries GROUP BY sensor
-- never rescans the readings. Every connection that writes to them must have covary loaded.
--
-- Without this, a row that INSERT OR REPLACE deletes fires no trigger. Set it on each connection.
PRAGMA recursive_triggers = ON;

BEGIN;
CREATE TABLE IF NOT EXISTS readings(id INTEGER PRIMARY KEY, sensor, x, y);
CREATE TABLE summaries AS SELECT sensor, moments_state(x, y) AS state FROM readings GROUP BY sensor;
-- If `sensor` has a collation, such as NOCASE, naming it here keeps the triggers quick.
CREATE UNIQUE INDEX summaries_by_sensor ON summaries(sensor);

-- Inserting a row into this view adds it to its sensor's state, or with sign -1 takes it out.
-- `new.sensor` has the collation of `readings`, and on the left of IS it matches as GROUP BY does.
CREATE VIEW summary_changes AS SELECT 0 AS sign, sensor, x, y FROM readings WHERE 0;
CREATE TRIGGER summary_change INSTEAD OF INSERT ON summary_changes BEGIN
  UPDATE summaries
  SET state = iif(new.sign > 0, state_add(state, (SELECT moments_state(new.x, new.y))),
                  state_subtract(state, (SELECT moments_state(new.x, new.y))))
  WHERE new.sensor IS sensor;
  INSERT INTO summaries SELECT new.sensor, (SELECT moments_state(new.x, new.y))
  WHERE NOT EXISTS (SELECT 1 FROM summaries WHERE new.sensor IS sensor);
END;

CREATE TRIGGER readings_insert AFTER INSERT ON readings BEGIN
  INSERT INTO summary_changes VALUES (1, new.sensor, new.x, new.y);
END;
CREATE TRIGGER readings_delete AFTER DELETE ON readings BEGIN
  INSERT INTO summary_changes VALUES (-1, old.sensor, old.x, old.y);
END;
CREATE TRIGGER readings_update AFTER UPDATE ON readings BEGIN
  INSERT INTO summary_changes VALUES (-1, old.sensor, old.x, old.y), (1, new.sensor, new.x, new.y);
END;

-- The shell goes on after an error, such as a reading that is no number. This then undoes it all.
CREATE TEMP TABLE installed(parts CONSTRAINT every_step_succeeded CHECK (parts = 5));
INSERT OR ROLLBACK INTO installed SELECT count(*) FROM sqlite_schema WHERE name IN
  ('summaries_by_sensor', 'summary_change', 'readings_insert', 'readings_delete', 'readings_update');
DROP TABLE temp.installed;
COMMIT;
