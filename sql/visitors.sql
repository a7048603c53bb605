-- Creates `visitors` and `purchases`, a SYNTHETIC experiment. One visitor in ten sees a new checkout,
-- which raises the chance of a purchase from 2% to 3.5%. covary must be loaded.
CREATE TEMP TABLE experiment AS
WITH RECURSIVE seeds(id, seed) AS (
  SELECT 1, 20290109 UNION ALL SELECT id + 1, seed * 48271 % 2147483647 FROM seeds WHERE id < 20000
), draws AS (  -- uniform on (0, 1), and the same in every run
  SELECT id,
         ((seed * 950706376 % 2147483647 + 16807) * seed % 2147483647 + 1) / 2147483649.0 AS u1,
         ((seed * 742938285 % 2147483647 + 39842) * seed % 2147483647 + 1) / 2147483649.0 AS u2,
         ((seed * 1226874159 % 2147483647 + 16752) * seed % 2147483647 + 1) / 2147483649.0 AS u3,
         ((seed * 62089911 % 2147483647 + 35380) * seed % 2147483647 + 1) / 2147483649.0 AS u4
  FROM seeds
)
SELECT *, iif(u1 < 0.1, 'new', 'old') AS arm FROM draws;

CREATE TABLE visitors AS SELECT id, arm, iif(u2 < 0.6, 'phone', 'desktop') AS device FROM experiment;
CREATE TABLE purchases AS
SELECT id AS visitor_id, round(15 + 25 * u4 / (1.1 - u4), 2) AS amount
FROM experiment WHERE u3 < iif(arm = 'new', 0.035, 0.02);
DROP TABLE experiment;
