-- Codes the rows of `applicants` with the weights of evidence learnt on `loans`, as the view
-- `coded`. Change the names to yours: there is one lookup for a number, and one for a label.
--
-- Every row is kept. A blank takes the missing bin, a value beyond those seen takes the outer bin,
-- and anything that training never saw gets 0: no evidence either way.
CREATE TEMP TABLE income_bins AS SELECT * FROM woe_table('loans', 'defaulted', 'income');
CREATE TEMP TABLE purpose_bins AS SELECT * FROM woe_table('loans', 'defaulted', 'purpose')
WHERE labels = '["purpose"]';  -- so that numeric codes are not binned

CREATE TEMP VIEW coded AS
SELECT a.*,
  coalesce(
    (SELECT b.woe FROM income_bins AS b
     WHERE iif(to_number(a.income) IS NULL, b.is_missing,
               to_number(a.income) > b.low AND to_number(a.income) <= b.high)),
    0) AS income_woe,
  coalesce(
    -- Labels match as woe_table tells them apart, whatever the column's type and collation.
    (SELECT b.woe FROM purpose_bins AS b
     WHERE iif(coalesce(trim(a.purpose, char(9, 10, 11, 12, 13, 32)), '') = '', b.is_missing,
               b.label = +a.purpose COLLATE BINARY)),
    -- A code may have been imported as text into only one of the tables.
    (SELECT b.woe FROM purpose_bins AS b
     WHERE CAST(b.label AS TEXT) = CAST(a.purpose AS TEXT) COLLATE BINARY),
    0) AS purpose_woe
FROM applicants AS a;
