-- Creates `orders`, 3,000 SYNTHETIC orders of a shop. covary must be loaded.
CREATE TABLE orders AS
WITH RECURSIVE seeds(id, seed) AS (
  SELECT 1, 20273109 UNION ALL SELECT id + 1, seed * 48271 % 2147483647 FROM seeds WHERE id < 3000
), draws AS (  -- uniform on (0, 1), and the same in every run
  SELECT id,
         ((seed * 950706376 % 2147483647 + 16807) * seed % 2147483647 + 1) / 2147483649.0 AS u1,
         ((seed * 742938285 % 2147483647 + 39842) * seed % 2147483647 + 1) / 2147483649.0 AS u2,
         ((seed * 1226874159 % 2147483647 + 16752) * seed % 2147483647 + 1) / 2147483649.0 AS u3,
         ((seed * 62089911 % 2147483647 + 35380) * seed % 2147483647 + 1) / 2147483649.0 AS u4,
         ((seed * 1343714438 % 2147483647 + 95491) * seed % 2147483647 + 1) / 2147483649.0 AS u5,
         ((seed * 630360016 % 2147483647 + 84580) * seed % 2147483647 + 1) / 2147483649.0 AS u6,
         ((seed * 397204094 % 2147483647 + 5155) * seed % 2147483647 + 1) / 2147483649.0 AS u7,
         ((seed * 16807 % 2147483647 + 91939) * seed % 2147483647 + 1) / 2147483649.0 AS u8
  FROM seeds
), offers AS (
  SELECT *, CASE WHEN u1 < 0.5 THEN 'web' WHEN u1 < 0.8 THEN 'app' ELSE 'store' END AS channel,
         CASE WHEN u2 < 0.4 THEN 'Acme' WHEN u2 < 0.75 THEN 'Bolt' ELSE 'Crest' END AS brand,
         round(20 + 15 * (u2 >= 0.4) + 25 * (u2 >= 0.75) + 30 * u3, 2) AS price,
         1 + CAST(u4 * (4 + 4 * (id % 3 = 0)) AS INTEGER) AS delivery_days
  FROM draws
)
SELECT id, date('2026-01-01', (id / 34) || ' days') AS day,
       CASE id % 3 WHEN 0 THEN 'north' WHEN 1 THEN 'south' ELSE 'west' END AS region,
       channel, brand, price,
       max(1, CAST(round(9 - price / 12 + 1.5 * normal_quantile(u5)) AS INTEGER)) AS units,
       max(1, CAST(90 - price / 1.2 AS INTEGER) / 10.0) AS forecast,
       delivery_days,
       iif(u6 < 0.1, NULL, max(1, min(5, CAST(round(5 - delivery_days / 3.0 + normal_quantile(u7)) AS INTEGER)))) AS rating,
       u8 < 0.02 + 0.03 * delivery_days + 0.08 * (channel <> 'store') AS returned
FROM offers;
