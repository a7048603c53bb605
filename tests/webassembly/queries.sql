-- The browser must print what the native shell prints. sql/orders.sql comes first.
SELECT region, round(pearson(price, units), 9), round(spearman(delivery_days, rating), 9),
       round(r2(units, forecast), 9), round(chi2_independence(returned, channel), 9),
       round(anova_f(price, brand), 6)
FROM orders GROUP BY region;
SELECT name, round(strength, 9), round(log10_p, 6) FROM screen('orders', 'returned');
