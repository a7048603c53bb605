-- A scorecard in format version 1. It must score alike in every later release: never change it.
CREATE TABLE golden(name TEXT, members TEXT, bin INT, label, low REAL, high REAL, is_missing INT,
  n INT, events INT, non_events INT, event_rate REAL, woe REAL, iv REAL, coefficient REAL,
  std_error REAL, p_value REAL, points INT, note TEXT, reading TEXT);
INSERT INTO golden(name, members, bin, low, high, is_missing, woe, coefficient, points, note, reading) VALUES
  ('(intercept)', NULL, NULL, NULL, NULL, NULL, NULL, -1.4, 527, NULL,
   '{"version":1,"target":"status","event":"bad","weight":null,"points":600.0,"odds":50.0,"pdo":20.0,"format":"labels","unit":null,"missing_values":[]}'),
  ('income', NULL, 1, -9e999, 1500, 0, 0.5, 1, -14, NULL, '{"format":"decimal comma","unit":"€","missing_values":[0]}'),
  ('income', NULL, 2, 1500, 9e999, 0, -0.5, 1, 14, NULL, '{"format":"decimal comma","unit":"€","missing_values":[0]}'),
  ('income', '[-1]', 3, NULL, NULL, 0, 1.5, 1, -43, NULL, '{"format":"decimal comma","unit":"€","missing_values":[0]}'),
  ('income', NULL, 4, NULL, NULL, 1, 0.25, 1, -7, NULL, '{"format":"decimal comma","unit":"€","missing_values":[0]}'),
  ('home', '["free","own"]', 1, NULL, NULL, 0, -0.25, 0.8, 6, NULL, '{"format":"labels","unit":null,"missing_values":[]}'),
  ('home', '["rent"]', 2, NULL, NULL, 0, 0.5, 0.8, -12, NULL, '{"format":"labels","unit":null,"missing_values":[]}'),
  ('since', NULL, 1, -9e999, 2458860, 0, -0.4, 0.5, 6, NULL, '{"format":"day first","unit":null,"missing_values":[]}'),
  ('since', NULL, 2, 2458860, 9e999, 0, 0.4, 0.5, -6, NULL, '{"format":"day first","unit":null,"missing_values":[]}'),
  ('id', NULL, NULL, NULL, NULL, NULL, NULL, NULL, NULL, 'It is probably an id.', NULL);
