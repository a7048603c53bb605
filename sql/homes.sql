-- Creates `homes`, 1,200 SYNTHETIC sales, with `price` in thousands and `area` in square metres.
-- Area is worth more in the centre, and the noise grows with it. covary must be loaded.
CREATE TABLE homes AS
WITH RECURSIVE seeds(id, seed) AS (
  SELECT 1, 20271309 UNION ALL SELECT id + 1, seed * 48271 % 2147483647 FROM seeds WHERE id < 1200
), draws AS (  -- uniform on (0, 1), and the same in every run
  SELECT id,
         ((seed * 950706376 % 2147483647 + 16807) * seed % 2147483647 + 1) / 2147483649.0 AS u1,
         ((seed * 742938285 % 2147483647 + 39842) * seed % 2147483647 + 1) / 2147483649.0 AS u2,
         ((seed * 1226874159 % 2147483647 + 16752) * seed % 2147483647 + 1) / 2147483649.0 AS u3,
         ((seed * 62089911 % 2147483647 + 35380) * seed % 2147483647 + 1) / 2147483649.0 AS u4,
         ((seed * 1343714438 % 2147483647 + 95491) * seed % 2147483647 + 1) / 2147483649.0 AS u5,
         ((seed * 630360016 % 2147483647 + 84580) * seed % 2147483647 + 1) / 2147483649.0 AS u6,
         ((seed * 397204094 % 2147483647 + 5155) * seed % 2147483647 + 1) / 2147483649.0 AS u7
  FROM seeds
), features AS (
  SELECT *, CASE WHEN u1 < 0.25 THEN 'centre' WHEN u1 < 0.7 THEN 'suburb' ELSE 'village' END AS district,
         round(40 + 140 * u2) AS area, CAST(80 * u3 AS INTEGER) AS age, u4 < 0.4 AS garden
  FROM draws
)
SELECT id, district, area, CAST(round(area / 30 + 2 * u5) AS INTEGER) AS rooms, age, garden,
       round(60 + area * CASE district WHEN 'centre' THEN 4 WHEN 'suburb' THEN 2.5 ELSE 2 END
             - 0.8 * age + 25 * garden + 0.3 * area * normal_quantile(u6)) AS price,
       u7 < 0.55 - age / 250.0 + 0.15 * garden AS sold_quickly
FROM features;
