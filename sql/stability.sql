-- The population stability index of one column between two periods, with bins cut on the earlier
-- one. Change the first view to your table, column and periods.
CREATE TEMP VIEW periods AS
  SELECT to_number(income) AS value, to_number(id) > 1000 AS is_later FROM loans;
CREATE TEMP VIEW earlier AS SELECT value FROM periods WHERE NOT is_later;
CREATE TEMP VIEW later AS SELECT value FROM periods WHERE is_later;

SELECT round(psi, 4) AS psi FROM stability_index('earlier', 'later');
