-- Makes the table `loans`: a SYNTHETIC book of 2,000 loans, the same on every run.
--
-- Default is driven by the debt ratio, the grade and the purpose. The rate follows the grade, and
-- the payment follows the amount. Region and age are noise. One income in twenty is missing.
CREATE TABLE loans AS
WITH RECURSIVE
  -- Park and Miller's generator, in place of random(), which takes no seed.
  stream(i, state) AS (
    SELECT 0, 20270102
    UNION ALL
    SELECT i + 1, state * 48271 % 2147483647 FROM stream WHERE i + 1 < 2000 * 11
  ),
  draws AS (
    SELECT i / 11 + 1 AS id, json_group_array(state % 10000) AS u FROM stream GROUP BY 1
  ),
  borrowers AS (
    SELECT id, u,
           u ->> 0 / 2500 AS risk,
           u ->> 1 / 2500 AS use,
           20000 + 4 * (u ->> 2 + u ->> 3) AS income,
           (500 + u ->> 4 * 45 / 100) / 100.0 AS debt_ratio
    FROM draws
  ),
  terms AS (
    SELECT *,
           (income / 8 + 2500 * use + u ->> 5) / 100 * 100 AS amount,
           (500 + 300 * risk + u ->> 6 / 25) / 100.0 AS rate
    FROM borrowers
  )
SELECT id,
       '["north", "south", "east", "west"]' ->> (u ->> 7 % 4) AS region,
       '["holiday", "car", "home", "business"]' ->> use AS purpose,
       char(65 + risk) AS grade,
       21 + u ->> 8 / 200 AS age,
       iif(u ->> 9 < 500, NULL, income) AS income,
       amount,
       rate,
       CAST(amount * (100 + 1.5 * rate) / 3600 AS INTEGER) AS payment,
       debt_ratio,
       u ->> 10 < debt_ratio * debt_ratio + 500 * risk + 900 * (use = 3) AS defaulted
FROM terms;
