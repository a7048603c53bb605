-- Each row's scores on the first two principal components of three columns of `loans`, as the view
-- `scores`. A score is Σ weight × (value - mean) / deviation, on the rows that pca() used.
CREATE TEMP VIEW complete AS
  SELECT id, to_number(income) AS income, to_number(amount) AS amount, to_number(rate) AS rate
  FROM loans WHERE to_number(income) + to_number(amount) + to_number(rate) IS NOT NULL;

CREATE TEMP TABLE weights AS
  SELECT component, name, weight FROM pca('complete', '["income", "amount", "rate"]');

CREATE TEMP VIEW scores AS
WITH cells(id, name, value) AS (
  SELECT id, 'income', income FROM complete UNION ALL
  SELECT id, 'amount', amount FROM complete UNION ALL
  SELECT id, 'rate', rate FROM complete
),
scales AS (SELECT name, avg(value) AS mean, stddev_samp(value) AS deviation FROM cells GROUP BY name)
SELECT id,
       sum(weight * (value - mean) / deviation) FILTER (WHERE component = 1) AS pc1,
       sum(weight * (value - mean) / deviation) FILTER (WHERE component = 2) AS pc2
FROM cells JOIN scales USING (name) JOIN weights USING (name)
GROUP BY id;
