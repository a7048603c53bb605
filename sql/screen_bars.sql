-- Screens a table and draws each predictor's strength as a bar. In the shell:
--   .parameter set @source loans
--   .parameter set @target defaulted
--   .read sql/screen_bars.sql
SELECT name,
       round(strength, 3) AS strength,
       replace(hex(zeroblob(round(30 * max(strength, 0) / max(strength) OVER ()))), '00', '#') AS bar,
       coalesce(note, iif(q_value > 0.05, 'may be noise', '')) AS remark
FROM screen(@source, @target)
ORDER BY rank;
