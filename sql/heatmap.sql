-- Writes the correlations of a table's number columns to heatmap.svg. In the shell:
--   .parameter set @source loans
--   .read sql/heatmap.sql
SELECT writefile('heatmap.svg', heatmap_svg(a, b, r)) > 0 AS written FROM corr_matrix(@source);
